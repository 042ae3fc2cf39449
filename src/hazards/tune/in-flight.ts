/* The ALU results that are not ready yet, as `s_delay_alu` counts them. */

import { accessTo, firstOf, halvesOf, overlap, widthOf } from '../../flow/accesses';

export enum Pipe {
  other,
  valu,
  trans,
  salu,
}

/** How far back a delay can name an instruction of each pipe, and the most cycles of the scalar one. */
const REACH = { [Pipe.other]: 0, [Pipe.valu]: 4, [Pipe.trans]: 3, [Pipe.salu]: 3 };

interface Result {
  /** One register, or a half of one, as an access. */
  readonly register: number;
  readonly pipe: Pipe;
  /** Until it is ready. */
  cycles: number;
  /** How many instructions of its own pipe have been issued, itself included, and how many of the VALU. */
  age: number;
  valuAge: number;
}

/** The youngest that an instruction needs of each pipe, or 0. */
export class Dependencies {
  valu = 0;
  trans = 0;
  saluCycles = 0;
  /** How many VALU instructions have followed that transcendental one. */
  valuAfterTrans = Infinity;

  add({ pipe, cycles, age, valuAge }: Result): void {
    if (pipe === Pipe.salu) this.saluCycles = Math.max(this.saluCycles, cycles);
    else if (pipe === Pipe.valu) this.valu = Math.min(this.valu || age, age);
    else {
      this.trans = Math.min(this.trans || age, age);
      this.valuAfterTrans = Math.min(this.valuAfterTrans, valuAge);
    }
  }
}

export class InFlight {
  private results: Result[] = [];

  /** Adds those of another path. Of two for one register, the later counts. */
  join({ results }: InFlight): void {
    for (const result of results) {
      const twin = this.results.find(({ register, pipe }) => register === result.register && pipe === result.pipe);
      if (!twin) this.results.push({ ...result });
      else {
        twin.cycles = Math.max(twin.cycles, result.cycles);
        twin.age = Math.min(twin.age, result.age);
        twin.valuAge = Math.min(twin.valuAge, result.valuAge);
      }
    }
  }

  /** Equal states have equal keys. */
  key(): string {
    return this.results
      .map((result): string => Object.values(result).join())
      .sort()
      .join(';');
  }

  clear(): void {
    this.results.length = 0;
  }

  /** Takes out what is in some registers. It returns what was known with that added, and nothing if there is neither. */
  take(access: number, known?: Dependencies): Dependencies | undefined {
    const { results } = this;
    let [found, kept] = [known, 0];
    for (const result of results) {
      if (overlap(result.register, access)) (found ??= new Dependencies()).add(result);
      else results[kept++] = result;
    }
    if (kept < results.length) results.length = kept;
    return found;
  }

  start(access: number, pipe: Pipe, latency: number): void {
    this.take(access);
    const cycles = pipe === Pipe.salu ? Math.min(latency, REACH[pipe] + 1) : latency;
    for (let part = 0; part < widthOf(access); part++)
      this.results.push({
        register: accessTo(firstOf(access) + part, 1, halvesOf(access)),
        pipe,
        cycles,
        age: 0,
        valuAge: 0,
      });
  }

  /** The VALU finishes in order, so what is as old as the result in a register is ready with it. */
  finishUpTo(register: number): void {
    const awaited = this.results.find((result): boolean => firstOf(result.register) === register);
    if (awaited?.pipe !== Pipe.valu) return;
    this.results = this.results.filter(({ pipe, age }): boolean => pipe !== Pipe.valu || age < awaited.age);
  }

  issue(pipe: Pipe, cycles: number): void {
    const { results } = this;
    let kept = 0;
    for (const result of results) {
      if (result.pipe === pipe && pipe !== Pipe.salu) result.age++;
      if (pipe === Pipe.valu) result.valuAge++;
      result.cycles -= cycles;
      if (result.cycles > 0 && result.age <= REACH[result.pipe]) results[kept++] = result;
    }
    if (kept < results.length) results.length = kept;
  }
}
