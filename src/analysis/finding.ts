/* A violation in words. */

import { common, overlap, useOf } from '../decode/accesses';
import { READS } from '../decode/effect';
import type { Listing } from '../decode/listing';
import type { Remedy } from './remedies';
import { NO_REGISTERS, type Violation } from './stepper';

/** An instruction that lacks a wait, or comes too soon after another. */
export interface Finding {
  readonly kind: 'wait' | 'hazard';
  /** Which one it is, such as `vector-load` or `mfma-result`. */
  readonly name: string;
  /** Of the instruction that goes wrong, in bytes. */
  readonly offset: number;
  readonly producerOffset: number;
  /** As assembly writes it. It is empty where the hazard concerns no register. */
  readonly register: string;
  /** The assembly to put before the instruction. It may have several lines. */
  readonly remedy: string;
  readonly message: string;
}

function registerOf({ catalogue }: Listing, { access, registers }: Violation): string {
  const shown = overlap(access, registers) ? common(access, registers) : access || registers;
  return shown === NO_REGISTERS ? '' : catalogue.names.nameOf(shown);
}

function causeOf({ hazard, age, needed }: Violation, producer: string): string {
  if (hazard.kind === 'wait')
    return `before ${producer} is known to be done${hazard.span.producer.writes ? '' : ' with it'}`;
  if (needed === Infinity || hazard.span.counter !== undefined) return `too soon after ${producer}`;
  const unit = hazard.span.counts ? `${hazard.span.counts[0][0].toUpperCase()} instruction` : 'wait state';
  return `too soon after ${producer}: it needs ${needed} ${unit}${needed === 1 ? '' : 's'} between them, and has ${age}`;
}

export function findingOf(listing: Listing, { violation, lines }: Remedy): Finding {
  const { hazard, consumer, producer, access } = violation;
  const { mnemonic, effect } = listing.operationOf(consumer);
  const register = registerOf(listing, violation);
  const deed =
    access === NO_REGISTERS
      ? 'comes'
      : `${effect.uses[useOf(access)].mode & READS ? 'reads' : 'overwrites'} ${register}`;
  return {
    kind: hazard.kind,
    name: hazard.name,
    offset: listing.offsets[consumer],
    producerOffset: listing.offsets[producer],
    register,
    remedy: lines.join('\n'),
    message: `${mnemonic} ${deed} ${causeOf(violation, listing.operationOf(producer).mnemonic)} (${hazard.name})`,
  };
}
