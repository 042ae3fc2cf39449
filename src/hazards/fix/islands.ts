/* A far branch goes from island to island: runs of `s_branch` between instructions, which need no register and change no flag. */

import { BRANCH_REACH, isWithinReach } from '../../core/branch';
import { lastAtOrBefore } from '../../core/search';
import { type Placement, Refusal, sizeOf, WORD } from './code';
import type { Draft } from './draft';
import { lastInSpan } from './spans';

/** How many instructions are searched for a place that nothing falls into. */
const QUIET_SEARCH = 2048;
/** What a step leaves of its reach for what is inserted later. */
const LEAST_MARGIN = 1024;

/** A branch of the author's, or a hop. */
export interface Link {
  /** Where it is to end up, in the original code. */
  readonly target: number;
  readonly targetName: string | undefined;
  /** The author's branch that it serves. */
  readonly source: number;
  /** The hop that it goes to instead. */
  next: Hop | undefined;
}

export interface Hop extends Link {
  readonly island: Island;
  readonly index: number;
}

export interface Island {
  /** The instruction that it follows. */
  readonly host: number;
  /** Whether it starts with a branch to its end, because its host can fall through. */
  readonly isGuarded: boolean;
  /** By target, which all branches to it share. */
  readonly hops: Map<number, Hop>;
  /** How many nops it ends with. */
  padding: number;
}

export class Islands {
  readonly all: Island[] = [];
  /** By instruction: 1 where no new island can follow it. */
  private knownTies: Uint8Array | undefined = undefined;

  /** @param sequences Runs of instructions that are not to be divided, by their first and last. */
  constructor(
    private readonly draft: Draft,
    private readonly sequences: () => (readonly [first: number, last: number])[],
  ) {}

  startOf({ host }: Pick<Island, 'host'>, placement: Placement): number {
    const { offsets } = this.draft.instructions;
    const padding = sizeOf(this.draft.edits.at(offsets[host])?.after);
    return placement.startOf(offsets[host]) + offsets[host + 1] - offsets[host] + padding;
  }

  positionOf({ island, index }: Hop, placement: Placement): number {
    return this.startOf(island, placement) + WORD * (index + Number(island.isGuarded));
  }

  /** Gives each link, which is at that position and does not reach, a chain of hops. */
  route(links: readonly (readonly [Link, position: number])[], placement: Placement): void {
    const targets = new Set(links.map(([{ target }]): number => target));
    const stride = BRANCH_REACH - Math.min(BRANCH_REACH / 2, LEAST_MARGIN + 2 * WORD * targets.size);
    for (let [link, position] of links) {
      const { target, targetName, source } = link;
      const goal = placement.labelOf(target);
      do {
        const island = this.islandTowards(link, position, stride, placement);
        if (island === undefined && link.source === source && isWithinReach(goal - position - WORD)) break;
        if (island === undefined) {
          const cause = 'data or padding on its way leaves no place for an island within reach';
          throw new Refusal(source, `this branch cannot be made long: ${cause}`, true);
        }
        const shared = island.hops.get(target);
        link.next = shared ?? { target, targetName, source, next: undefined, island, index: island.hops.size };
        if (shared) break;
        island.hops.set(target, link.next);
        position = this.positionOf(link.next, placement);
        link = link.next;
      } while (Math.abs(goal - position) > stride);
    }
  }

  /** An island that is there if it gets the branch well on its way, and else a new one as far on as can be. */
  private islandTowards(link: Link | Hop, position: number, stride: number, placement: Placement): Island | undefined {
    const goal = placement.labelOf(link.target);
    const direction = Math.sign(goal - position);
    // A hop's own island starts behind it, and is no step back.
    const behind = 'island' in link && direction < 0 ? position - this.startOf(link.island, placement) : 0;
    // Going forward, a new hop lies at the far end of its island.
    const extentOf = ({ hops }: Island): number => (direction > 0 ? WORD * hops.size : 0);
    const progressOf = (island: Pick<Island, 'host'>): number =>
      direction * (this.startOf(island, placement) - position);
    const whole = Math.abs(goal - position);
    for (const most of [stride, BRANCH_REACH - 2 * WORD].map((each): number => Math.min(each, whole - 2 * WORD))) {
      const [nearest] = this.all
        .filter((island): boolean => progressOf(island) > behind && progressOf(island) + extentOf(island) <= most)
        .sort((one, other): number => progressOf(other) - progressOf(one));
      const least = nearest ? progressOf(nearest) : behind;
      if (nearest && (least >= most / 2 || whole - least <= stride)) return nearest;
      const isOnTheWay = (host: number): boolean => progressOf({ host }) > least;
      const farthest = this.instructionAt(placement.originOf(position + direction * most)) - Number(direction > 0);
      const host = this.findHost(farthest, -direction, isOnTheWay);
      if (host !== undefined && progressOf({ host }) <= most) return this.add(host);
      if (nearest) return nearest;
    }
    return undefined;
  }

  private add(host: number): Island {
    const island = { host, isGuarded: this.draft.instructions.flow.fallsThrough(host), hops: new Map(), padding: 0 };
    this.all.push(island);
    this.knownTies![host] = 1;
    return island;
  }

  private instructionAt(offset: number): number {
    const { offsets, count } = this.draft.instructions;
    return lastAtOrBefore({ length: count }, (index): number => offsets[index], offset);
  }

  private findHost(first: number, step: number, isOnTheWay: (host: number) => boolean): number | undefined {
    const { draft } = this;
    const ties = (this.knownTies ??= this.findTies());
    let guarded: number | undefined;
    for (let host = first; host >= 0 && host < draft.instructions.count && isOnTheWay(host); host += step) {
      if (guarded !== undefined && Math.abs(host - guarded) > QUIET_SEARCH) break;
      const isCode = draft.instructions.operationOf(host) !== draft.instructions.catalogue.unknown;
      if (ties[host] === 1 || !isCode || !draft.isInstruction(host)) continue;
      if (!this.draft.instructions.flow.fallsThrough(host)) return host;
      guarded ??= host;
    }
    return guarded;
  }

  private findTies(): Uint8Array {
    const { draft } = this;
    const ties = new Uint8Array(draft.instructions.count);
    for (const head of draft.withRoles('clause', 'delay')) ties.fill(1, head, lastInSpan(draft.instructions, head));
    for (const [first, last] of this.sequences()) ties.fill(1, first, last);
    // A run of branches may be a table that code indexes.
    for (const jump of draft.withRoles('jump')) if (draft.roleOf(jump + 1) === 'jump') ties[jump] = 1;
    return ties;
  }
}
