/* The modes that hazards depend on. Paths may disagree, so each has a bit for "may be on" and one for "may be off". */

import type { Effect } from '../../src/flow/effect';
import { BARE_CALLEE, type GenerationHazards, type Hazard } from './hazard';
import { Numbering } from './numbering';

const MOST_MODES = 16;

export class Modes {
  private readonly names = new Numbering<string>('modes', MOST_MODES);

  constructor(private readonly table: GenerationHazards) {
    for (const hazard of table.hazards) this.neededBy(hazard);
  }

  /** Every mode is off where code starts. */
  get initial(): number {
    return this.names.items.reduce((bits, name): number => bits | this.off(name), 0);
  }

  get inCallee(): number {
    return this.names.items.reduce((bits, name) => bits | (this.table.modes[name]?.inCallee ? this.on(name) : 0), 0);
  }

  get bareCallee(): number {
    return this.on(BARE_CALLEE);
  }

  neededBy(hazard: Hazard): number {
    return (hazard.in ? this.on(hazard.in) : 0) | (hazard.notIn ? this.off(hazard.notIn) : 0);
  }

  /** An instruction whose value is not known both enters and leaves a mode. */
  changesOf({ kinds }: Effect): { clearsModes: number; setsModes: number } {
    let [clearsModes, setsModes] = [0, 0];
    for (const name of this.names.items) {
      const leaves = kinds.includes(this.table.modes[name]?.leftBy ?? '');
      const set = (kinds.includes(name) ? this.on(name) : 0) | (leaves ? this.off(name) : 0);
      if (set !== 0) clearsModes |= this.on(name) | this.off(name);
      setsModes |= set;
    }
    return { clearsModes, setsModes };
  }

  private on(name: string): number {
    return 1 << (2 * this.names.of(name));
  }

  private off(name: string): number {
    return this.on(name) << 1;
  }
}
