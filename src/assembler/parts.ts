/* The larger parts of the assembler that a source of plain instructions never loads. */

import { onDemand } from '../core/on-demand';
import type * as Debug from './debug';
import type * as KernelParts from './kernel-parts';

export const kernelParts: () => typeof KernelParts = onDemand(() => require('#assembler/kernel-parts'));
export const debugParts: () => typeof Debug = onDemand(() => require('#assembler/debug/index'));
