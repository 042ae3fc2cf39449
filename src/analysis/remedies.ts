/* Has the engine check some code, and reads what it would insert. */

import { BehaviourFields, FormFields, InstructionFields, RemedyFields } from '../../generated/engine/layout';
import { meets } from '../core/features';
import { accessTo, firstOf } from '../decode/accesses';
import { type CodeLayout, withListing } from '../decode/engine-listing';
import { RegisterNames } from '../decode/register-names';
import { mnemonicNameAt } from '../decode/outline';
import type { Engine } from '../engine/engine';
import type { Address } from '../engine/exports';
import { TABLES_END } from '../engine/protocol';
import type { InstructionSet } from '../target/instruction-set';
import { type HazardText, type HazardTexts, XNACK_ON } from './texts';

/** What is worked out once for a target. */
interface Known {
  readonly texts: HazardTexts;
  /** A byte for each condition: whether it holds. */
  readonly conditions: Uint8Array;
  readonly names: RegisterNames;
  /** By the address of a form. */
  readonly mnemonics: Map<Address, string>;
}

const knownTargets = new WeakMap<InstructionSet, Known>();

function knownOf(engine: Engine, set: InstructionSet): Known {
  if (!knownTargets.has(set)) {
    const texts = JSON.parse(engine.textAt(engine.int(TABLES_END + BehaviourFields.texts))) as HazardTexts;
    const features = new Set(set.target.features);
    if (set.target.xnack === 'on') features.add(XNACK_ON);
    const conditions = Uint8Array.from(texts.conditions, (ways) =>
      Number(ways.some((way): boolean => meets(features, way))),
    );
    knownTargets.set(set, { texts, conditions, names: new RegisterNames(set), mnemonics: new Map() });
  }
  return knownTargets.get(set)!;
}

/** A view of one of the engine's remedies. `engine/analysis/remedies.ts` describes its fields. */
export class Remedy {
  constructor(
    private readonly engine: Engine,
    private readonly known: Known,
    private readonly address: Address,
  ) {}

  get hazard(): HazardText {
    return this.known.texts.hazards[this.field('hazard')];
  }

  /** The assembly to insert. */
  get lines(): string[] {
    if (this.field('wait') >= 0) return [this.waitLine()];
    const amount = this.field('amount');
    const { remedy } = this.hazard;
    if (remedy !== undefined) {
      const register = this.nameOf(accessTo(firstOf(this.field('access')), 1));
      return new Array<string>(amount).fill(remedy.replaceAll('$register', register));
    }
    const { mnemonic, most } = this.known.texts.idle;
    const lines: string[] = [];
    for (let left = amount; left > 0; left -= most) lines.push(`${mnemonic} ${Math.min(left, most) - 1}`);
    return lines;
  }

  field(name: keyof typeof RemedyFields): number {
    return this.engine.int(this.address + RemedyFields[name]);
  }

  offsetOf(party: 'producer' | 'consumer'): number {
    return this.engine.int(this.field(party) + InstructionFields.offset);
  }

  mnemonicOf(party: 'producer' | 'consumer'): string {
    const { engine } = this;
    const { mnemonics } = this.known;
    const form = engine.int(this.field(party) + InstructionFields.form);
    if (!mnemonics.has(form)) mnemonics.set(form, mnemonicNameAt(engine, engine.int(form + FormFields.mnemonic)));
    return mnemonics.get(form)!;
  }

  nameOf(access: number): string {
    return this.known.names.nameOf(access);
  }

  private waitLine(): string {
    const { mnemonic, before, fields } = this.known.texts.waitInstructions[this.field('wait')];
    let [spelled, number] = ['', 0];
    for (let index = 0; index < fields.length; index++) {
      const count = this.engine.bytes[this.address + RemedyFields.counts + index] - 1;
      if (count < 0) continue;
      const { spelling, shift } = fields[index];
      if (spelling === undefined) number |= count << shift;
      else spelled += `${spelled && ' '}${spelling}(${count})`;
    }
    return `${mnemonic} ${before}${spelled || `0x${number.toString(16)}`}`;
  }
}

/** It gets the engine's listing of the code, before that is checked. */
export type OnListed = (engine: Engine, listing: Address) => void;

/** By ascending offset. Each takes those before it as inserted, and lasts only while it is visited. */
export function visitRemedies(
  set: InstructionSet,
  code: Uint8Array,
  layout: CodeLayout,
  visit: (remedy: Remedy) => void,
  onListed?: OnListed,
): void {
  withListing(set, code, layout, (engine, listing): void => {
    onListed?.(engine, listing);
    const known = knownOf(engine, set);
    const list = engine.exports.findRemedies(engine.put(known.conditions)[0]);
    for (let index = 0, count = engine.int(list); index < count; index++)
      visit(new Remedy(engine, known, engine.item(list, index)));
  });
}
