import { onDemand } from '../core/on-demand';
import type * as KernelParts from './kernel-parts';

/** A source of plain instructions never loads them. */
export const kernelParts: () => typeof KernelParts = onDemand(() => require('#assembler/kernel-parts'));
