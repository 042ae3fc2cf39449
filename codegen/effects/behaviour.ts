/* One generation's effects and hazards as the integer tables that `engine/analysis/` runs on. */

import type { HazardTexts, WaitInstruction } from '../../src/hazards/check/texts';
import { BOTH_HALVES } from '../../src/flow/accesses';
import { type Effect, type EffectTree, UNKNOWN_EFFECT, WRITES } from '../../src/flow/effect';
import { RegisterNumbers } from '../../src/flow/register-numbers';
import { Access, BEHAVIOUR_END, Flow, RegisterNumber, TABLES_END } from '../../src/engine/protocol';
import { Image, type Pointer, remembering } from '../engine/image';
import type { Context } from '../resolve/scope';
import { addField, bitsWhere, HazardActions } from './actions';
import type { GenerationHazards, Span } from './hazard';
import { Modes } from './modes';
import { scalarCodesOf } from './scalar-codes';
import { Scoreboards } from './scoreboards';

export class BehaviourWriter {
  private readonly image = new Image(TABLES_END, BEHAVIOUR_END);
  private readonly root = this.image.reserve('Behaviour');
  private readonly numbers: RegisterNumbers;
  private readonly scoreboards: Scoreboards;
  private readonly modes: Modes;
  private readonly actions: HazardActions;
  /** By the host's line. */
  private readonly effects = new Map<number, Pointer>();

  /** An `EffectChoice`. */
  readonly choiceOf = remembering((tree: EffectTree): Pointer => {
    const values =
      'bits' in tree
        ? { effect: 0, field: addField(this.image, tree.bits), least: tree.least, most: tree.most }
        : { effect: this.effectOf(tree), field: 0, least: 0, most: 0 };
    const [within, outside]: Pointer[] = 'bits' in tree ? [tree.within, tree.outside].map(this.choiceOf) : [0, 0];
    return this.image.record('EffectChoice', { ...values, within, outside });
  });

  /**
   * @param lineOf An effect's place among the host's.
   * @param plain The effect of a mnemonic with nothing unusual in its fields.
   */
  constructor(
    context: Context,
    private readonly table: GenerationHazards,
    private readonly lineOf: (effect: Effect) => number,
    private readonly plain: (mnemonic: string) => Effect,
  ) {
    this.numbers = new RegisterNumbers(scalarCodesOf(context));
    this.scoreboards = new Scoreboards(table.hazards);
    this.modes = new Modes(table);
    this.actions = new HazardActions(this.image, table.hazards, this.scoreboards, this.modes, plain);
  }

  /** Once every form has its choice. */
  finish(): Uint8Array {
    const { image, scoreboards, modes, actions } = this;
    const { hazards, waitInstructions, nop, members } = this.table;
    const startingAt = (place: Span['startsAt']): bigint => scoreboards.where(({ startsAt }) => startsAt === place);
    const rules = scoreboards.list.map(({ span, tellsProducers, companions }): Pointer =>
      image.record('ScoreboardRule', {
        companions: scoreboards.of(companions),
        reach: span.reach,
        after: scoreboards.placeOf(span.after),
        takesOver: span.takesOver === true,
        keepsDistance: span.keepsDistance === true,
        isOrdered: span.isOrdered,
        isUncounted: span.uncounted === true,
        inPairs: span.inPairs === true,
        countsWaitStates: span.counts === undefined,
        tellsProducers,
        lastsForClause: span.lastsForClause === true,
      }),
    );
    const values = {
      unknown: this.effectOf(UNKNOWN_EFFECT),
      scoreboards: image.list(rules),
      waitInstructions: image.list(waitInstructions.map((each): Pointer => this.addWaitInstruction(each))),
      nopAction: actions.of(this.plain(nop.mnemonic)),
      once: scoreboards.with('once'),
      untilSilenced: scoreboards.with('untilSilenced'),
      startAtKernel: startingAt('kernel'),
      startAtShader: startingAt('shader'),
      startInUnseenCode: startingAt('unseen-code'),
      ldsCopies: scoreboards.of(hazards.flatMap(({ lds, span }): Span[] => (lds && span ? [span] : []))),
      bareCalleeMode: modes.bareCallee,
      initialModes: modes.initial,
      calleeModes: modes.inCallee,
    };
    const texts: HazardTexts = {
      conditions: actions.conditions.items,
      hazards: actions.texts.items,
      waitInstructions,
      nop,
      members,
    };
    const files = Array.from({ length: RegisterNumber.end }, (_, number): number =>
      actions.files.items.reduce(
        (bits, name, bit): number => (this.numbers.has(name, number) ? bits | (1 << bit) : bits),
        0,
      ),
    );
    image.fill(this.root, 'Behaviour', {
      ...values,
      texts: image.text(JSON.stringify(texts)),
      effects: image.list([...this.effects.values()]),
      files: image.list(files),
    });
    return image.bytes();
  }

  private addWaitInstruction({ mnemonic, fields }: WaitInstruction): Pointer {
    const { image, actions, scoreboards } = this;
    const records = fields.map(({ counter }) =>
      image.record('WaitField', { scoreboards: scoreboards.endedBy(counter), cure: actions.cureOf(counter) }),
    );
    return image.record('WaitInstruction', {
      action: actions.of(this.plain(mnemonic)),
      fields: image.list(records),
      needsAll: fields[0].spelling === undefined,
    });
  }

  private effectOf(effect: Effect): Pointer {
    const line = this.lineOf(effect);
    if (this.effects.has(line)) return this.effects.get(line)!;
    const { image } = this;
    const implicit = (waveSize: number): Pointer =>
      image.list(
        effect.uses.flatMap(({ register }, use) => (register ? [this.numbers.implicit(register, use, waveSize)] : [])),
      );
    const pointer = image.record('Effect', {
      index: this.effects.size,
      line,
      writeUses: bitsWhere(effect.uses, ({ mode }): boolean => (mode & WRITES) !== 0),
      flow: Flow[effect.flow ?? 'none'],
      hasTarget: effect.hasTarget === true,
      implicit32: implicit(32),
      implicit64: implicit(64),
      refinements: this.addRefinements(effect),
      setsBanks: addField(image, effect.setsBanks),
      action: this.actions.of(effect),
    });
    this.effects.set(line, pointer);
    return pointer;
  }

  private addRefinements({ uses, hardwareRegister }: Effect): Pointer {
    if (!hardwareRegister && uses.every(({ half, bank }): boolean => (half ?? bank) === undefined)) return 0;
    const records = uses.map(({ half = BOTH_HALVES, bank = -1, register }): Pointer =>
      this.image.record('Refinement', {
        unusedHalves: (BOTH_HALVES & ~half) << Access.halvesShift,
        bank,
        number: register === 'hwreg' ? addField(this.image, hardwareRegister) : 0,
      }),
    );
    return this.image.list(records);
  }
}
