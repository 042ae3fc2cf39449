/* Has the engine check some code, and reads what it would insert. */

import {
  BehaviourFields,
  FormFields,
  InstructionFields,
  LdsNoteFields,
  InstructionListFields,
  RemedyFields,
} from '../../../generated/engine/layout';
import { onDemand } from '../../core/on-demand';
import { accessTo, firstOf } from '../../flow/accesses';
import { type CodeLayout, withEngineList } from '../../flow/engine-list';
import { catalogueOf, InstructionList } from '../../flow/instruction-list';
import { RegisterNames } from '../../flow/register-names';
import { mnemonicNameAt } from '../../decode/outline';
import type { Engine } from '../../engine/engine';
import type { Address } from '../../engine/exports';
import { TABLES_END } from '../../engine/protocol';
import type { InstructionSet } from '../../target/instruction-set';
import { conditionsFor, type Purpose } from './conditions';
import type { Demand } from './demands';
import type * as Demands from './demands';
import type * as LastVgpr from './last-vgpr';
import type * as LdsOverlaps from './lds-overlaps';
import type { HazardText, HazardTexts, WaitInstruction } from './texts';
import { spellWait } from './wait-lines';

const ldsOverlaps = onDemand((): typeof LdsOverlaps => require('#hazards/check/lds-overlaps'));
const demandReader = onDemand((): typeof Demands => require('#hazards/check/demands'));
const lastVgpr = onDemand((): typeof LastVgpr => require('#hazards/check/last-vgpr'));

/** Its last field is `certain`. */
const LDS_NOTE_SIZE = LdsNoteFields.certain + 4;

/** What is worked out once for a target. */
interface Known {
  readonly texts: HazardTexts;
  readonly conditions: Partial<Record<Purpose, Uint8Array>>;
  readonly names: RegisterNames;
  /** By the address of a form. */
  readonly mnemonics: Map<Address, string>;
  /** By wait instruction, and then by its counts as the bytes of one number. */
  readonly waitLines: Map<number, readonly string[]>[];
  /** By their wait states. */
  readonly nopLines: (readonly string[])[];
}

const knownTargets = new WeakMap<InstructionSet, Known>();

function knownOf(engine: Engine, set: InstructionSet): Known {
  if (!knownTargets.has(set)) {
    const texts = JSON.parse(engine.textAt(engine.int(TABLES_END + BehaviourFields.texts))) as HazardTexts;
    knownTargets.set(set, {
      texts,
      conditions: {},
      names: new RegisterNames(set),
      mnemonics: new Map(),
      waitLines: [],
      nopLines: [],
    });
  }
  return knownTargets.get(set)!;
}

/** Of a target whose code has been checked. */
export const waitInstructionsOf = (set: InstructionSet): readonly WaitInstruction[] =>
  knownTargets.get(set)!.texts.waitInstructions;

/** The lines that cure a hazard, where those are always the same. */
export function remedyOf(set: InstructionSet, hazard: string): string[] {
  const { texts } =
    knownTargets.get(set) ?? withEngineList(set, new Uint8Array(0), {}, (engine) => knownOf(engine, set));
  return texts.hazards.find(({ name }): boolean => name === hazard)?.remedy?.split('\n') ?? [];
}

/** Checks the code that the engine has listed, and returns its list of remedies. */
export function runChecker(engine: Engine, set: InstructionSet, purpose: Purpose): Address {
  const known = knownOf(engine, set);
  const conditions = (known.conditions[purpose] ??= conditionsFor(known.texts, set.target, purpose));
  return engine.exports.findRemedies(engine.put(conditions)[0]);
}

function nopLines({ mnemonic, most }: HazardTexts['nop'], waitStates: number): string[] {
  const lines: string[] = [];
  for (let left = waitStates; left > 0; left -= most) lines.push(`${mnemonic} ${Math.min(left, most) - 1}`);
  return lines;
}

/** A view of one of the engine's remedies. `engine/hazards/remedies.ts` describes its fields. */
export class Remedy {
  constructor(
    private readonly engine: Engine,
    private readonly known: Known,
    private readonly address: Address,
  ) {}

  get hazard(): HazardText {
    return this.known.texts.hazards[this.engine.int(this.address + RemedyFields.hazard)];
  }

  /** Of the instruction before which it goes. */
  get offset(): number {
    return this.offsetOf(this.hazard.remedyAtEntry ? 'producer' : 'consumer');
  }

  /** The assembly to insert. There is none where no insertion helps. */
  get lines(): readonly string[] {
    if (this.hazard.fault !== undefined) return [];
    const wait = this.engine.int(this.address + RemedyFields.wait);
    if (wait >= 0) return this.waitLines(wait);
    const amount = this.field('amount');
    const { remedy } = this.hazard;
    if (remedy !== undefined) {
      const register = this.nameOf(accessTo(firstOf(this.field('access')), 1));
      return new Array<string[]>(amount).fill(remedy.replaceAll('$register', register).split('\n')).flat();
    }
    return (this.known.nopLines[amount] ??= nopLines(this.known.texts.nop, amount));
  }

  field(name: keyof typeof RemedyFields): number {
    return this.engine.int(this.address + RemedyFields[name]);
  }

  offsetOf(party: 'producer' | 'consumer'): number {
    const field = party === 'producer' ? RemedyFields.producer : RemedyFields.consumer;
    return this.engine.int(this.engine.int(this.address + field) + InstructionFields.offset);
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

  /** Most code needs the same few waits again and again. A list that is known already is quick to look up later, too. */
  private waitLines(wait: number): readonly string[] {
    const { waitLines, texts } = this.known;
    const { length } = texts.waitInstructions[wait].fields;
    let key = 0;
    for (let index = length - 1; index >= 0; index--)
      key = 256 * key + this.engine.bytes[this.address + RemedyFields.counts + index];
    if (!Number.isSafeInteger(key)) return [this.spellWait(wait)];
    const lines = (waitLines[wait] ??= new Map());
    return lines.get(key) ?? lines.set(key, [this.spellWait(wait)]).get(key)!;
  }

  private spellWait(wait: number): string {
    return spellWait(this.known.texts.waitInstructions[wait], (place) => {
      const stored = this.engine.bytes[this.address + RemedyFields.counts + place];
      return stored > 0 ? stored - 1 : undefined;
    });
  }
}

function noteLdsOverlaps(engine: Engine, instructions: Address, { possible, certain }: LdsOverlaps.LdsOverlaps): void {
  const notes = engine.int(instructions + InstructionListFields.ldsNotes);
  for (let instruction = 0; instruction < possible.length; instruction++) {
    engine.setInt(notes + instruction * LDS_NOTE_SIZE + LdsNoteFields.possible, possible[instruction]);
    engine.setInt(notes + instruction * LDS_NOTE_SIZE + LdsNoteFields.certain, certain[instruction]);
  }
}

/** Several operands of one instruction can have the same erratum. */
const repeatsFault = (remedy: Remedy, last: Remedy | undefined): boolean =>
  remedy.hazard.fault !== undefined && remedy.hazard.name === last?.hazard.name && remedy.offset === last.offset;

/** The engine gives a remedy for an entry wherever it finds the need, and so once for each path. */
function inOrder(remedies: Remedy[]): Remedy[] {
  if (!remedies.some(({ hazard }) => hazard.remedyAtEntry)) return remedies;
  const atEntries = new Map<string, Remedy>();
  for (const each of remedies.filter(({ hazard }) => hazard.remedyAtEntry).reverse())
    atEntries.set(`${each.offset} ${each.hazard.name}`, each);
  const others = remedies.filter(({ hazard }): boolean => !hazard.remedyAtEntry);
  return [...atEntries.values(), ...others].sort((one, other): number => one.offset - other.offset);
}

/**
 * Gives `use` the remedies by ascending offset. Each takes those before it as inserted, and lasts only for that call.
 * It also gets a way to the list of the code, which spares decoding that again, and for a program to the demands behind its waits.
 */
export function withRemedies<Result>(
  set: InstructionSet,
  code: Uint8Array,
  layout: CodeLayout,
  purpose: Purpose,
  use: (remedies: readonly Remedy[], listed: () => InstructionList, demands: () => Demand[]) => Result,
): Result {
  return withEngineList(set, code, layout, (engine, instructions): Result => {
    const known = knownOf(engine, set);
    const listed = onDemand(() => new InstructionList(catalogueOf(set), code, layout, [engine, instructions]));
    if (engine.int(instructions + InstructionListFields.copiesLds)) {
      const overlaps = ldsOverlaps().findLdsOverlaps(listed(), layout, purpose !== 'check');
      noteLdsOverlaps(engine, instructions, overlaps);
    }
    engine.setInt(instructions + InstructionListFields.notesWaits, Number(purpose === 'program'));
    const list = runChecker(engine, set, purpose);
    const isLastVgpr = onDemand(() => lastVgpr().lastVgprTest(listed(), layout));
    const remedies: Remedy[] = [];
    for (let index = 0, count = engine.int(list); index < count; index++) {
      const remedy = new Remedy(engine, known, engine.item(list, index));
      if (repeatsFault(remedy, remedies.at(-1))) continue;
      if (!remedy.hazard.needsLastVgpr || isLastVgpr()(remedy.offset, remedy.field('access'))) remedies.push(remedy);
    }
    const demands = (): Demand[] =>
      demandReader().readDemands(engine, instructions, listed(), known.texts.waitInstructions);
    return use(inOrder(remedies), listed, demands);
  });
}
