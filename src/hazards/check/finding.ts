/* A remedy, and what it fixes, in words. */

import { common, overlap } from '../../flow/accesses';
import type { Remedy } from './remedies';

/** An instruction that lacks a wait, or comes too soon after another. */
export interface Finding {
  readonly kind: 'wait' | 'hazard';
  /** Which one it is, such as `vector-load` or `mfma-result`. */
  readonly name: string;
  /** Of the instruction that goes wrong, in bytes. Where the start of a kernel lacks something, it is of that. */
  readonly offset: number;
  readonly producerOffset: number;
  /** As assembly writes it. It is empty where the hazard concerns no register. */
  readonly register: string;
  /** The assembly to put before the instruction. It may have several lines, and is empty where no insertion helps. */
  readonly remedy: string;
  readonly message: string;
}

/** An access is 0 where the hazard names no register. */
function registerOf(remedy: Remedy): string {
  const [access, registers] = [remedy.field('access'), remedy.field('registers')];
  const shown = overlap(access, registers) ? common(access, registers) : access || registers;
  return shown === 0 ? '' : remedy.nameOf(shown);
}

function causeOf(remedy: Remedy): string {
  const { kind, isSource, unit } = remedy.hazard;
  const producer = remedy.mnemonicOf('producer');
  if (kind === 'wait') return `before ${producer} is known to be done${isSource ? ' with it' : ''}`;
  if (unit === undefined) return `too soon after ${producer}`;
  const needed = remedy.field('needed');
  return `too soon after ${producer}: it needs ${needed} ${unit}${needed === 1 ? '' : 's'} between them, and has ${remedy.field('age')}`;
}

function messageOf(remedy: Remedy, register: string): string {
  const { name, fault, remedyAtEntry } = remedy.hazard;
  const consumer = remedy.mnemonicOf('consumer');
  if (fault !== undefined) {
    const [cause, advice] = fault.replaceAll('$register', register).split('; ');
    return `${consumer} ${cause} (${name}); ${advice}`;
  }
  if (remedyAtEntry) return `the code that starts here lacks what its ${consumer} needs at the entry (${name})`;
  const deed =
    remedy.field('access') === 0 ? 'comes' : `${remedy.field('writes') ? 'overwrites' : 'reads'} ${register}`;
  return `${consumer} ${deed} ${causeOf(remedy)} (${name})`;
}

export function findingOf(remedy: Remedy): Finding {
  const { kind, name } = remedy.hazard;
  const register = registerOf(remedy);
  return {
    kind,
    name,
    offset: remedy.offset,
    producerOffset: remedy.offsetOf(remedy.hazard.remedyAtEntry ? 'consumer' : 'producer'),
    register,
    remedy: remedy.lines.join('\n'),
    message: messageOf(remedy, register),
  };
}
