/* Keeps every branch on its target: within reach, off the distance that gfx10.1 gets wrong, and with the right number. */

import { isPlainBranch } from '../check/faulty-branches';
import { farBranchCause, FAULTY_DISTANCE, hasFaultyDistance, isWithinReach } from '../../core/branch';
import { type Added, type Placed, type Placement, Refusal, WORD } from './code';
import { type Draft, immediateAt, withImmediate } from './draft';
import type { Hop, Island, Islands, Link } from './islands';

interface Branch extends Link {
  readonly instruction: number;
}

const encodedTarget = (bytes: Uint8Array, offset: number): number =>
  offset + WORD + WORD * ((immediateAt(bytes, offset) << 16) >> 16);

const targetIn = ({ bytes, targets }: Placed['code'], offset: number): number | undefined =>
  targets?.has(offset) ? targets.get(offset) : encodedTarget(bytes, offset);

export class Branches {
  /** Those with a target in the section. */
  readonly known: Branch[] = [];
  /** Those to a number outside the section. */
  private readonly strays: number[] = [];
  private readonly isFaulty: boolean;

  /**
   * @param adjusts Without it only those to a label are padded, and nothing else changes.
   * @param labelPrefix What the names of hops start with.
   */
  constructor(
    private readonly draft: Draft,
    private readonly islands: Islands,
    private readonly adjusts: boolean,
    private readonly labelPrefix: string,
  ) {
    const { instructions, code } = draft;
    this.isFaulty = hasFaultyDistance(draft.set.target.processor);
    for (const instruction of instructions.transfers) {
      const source = instructions.offsets[instruction];
      if (!instructions.operationOf(instruction).effect.hasTarget || !(adjusts || code.targets?.has(source))) continue;
      const target = targetIn(code, source);
      if (target === undefined) continue;
      if (target < 0 || target > code.bytes.length) this.strays.push(source);
      else this.known.push({ instruction, source, target, targetName: code.targetName?.(source), next: undefined });
    }
  }

  /* Each step returns whether it has changed the draft. */

  reach({ placement }: Placed, mayBeLong: boolean): boolean {
    const far = this.links(placement).filter(
      ([link, at]): boolean => !isWithinReach(this.distance(link, at, placement)),
    );
    if (far.length === 0) return false;
    const [[first, position]] = far;
    if (!mayBeLong) {
      const cause = farBranchCause('its target', this.distance(first, position, placement));
      throw new Refusal(first.source, `with what is inserted, this branch is too long: ${cause}`, true);
    }
    this.islands.route(far, placement);
    this.writeIslands(placement);
    return true;
  }

  pad({ placement }: Placed): boolean {
    if (!this.isFaulty) return false;
    const { draft } = this;
    const nop = draft.plain('nop');
    const padded: number[] = [];
    const shifted: number[] = [];
    const isPadded = (source: number): boolean => Boolean(draft.edits.at(source)?.after.length);
    // As llvm-mc does, because the linker may make it any distance.
    const relocated = [...(draft.code.relocatedBranches ?? [])].filter((source): boolean => !isPadded(source));
    padded.push(
      ...relocated.map((source): number => draft.instructions.find(source)).filter((each) => this.canPad(each)),
    );
    const unlisted = new Set(padded);
    for (const branch of this.known) {
      const { instruction, source } = branch;
      if (this.distance(branch, placement.startOf(source), placement) !== FAULTY_DISTANCE) continue;
      if (!this.canPad(instruction)) continue;
      (isPadded(source) ? shifted : padded).push(instruction);
    }
    const islands = this.islands.all.filter((island): boolean => this.hasFaultyHop(island, placement));

    for (const each of padded) draft.change(each).after = [{ ...nop, isUnlisted: !this.adjusts || unlisted.has(each) }];
    // An alignment has swallowed the padding, and will as well swallow this.
    for (const each of shifted)
      draft.edits.of(each).before = [...draft.edits.of(each).before, { ...nop, isUnlisted: !this.adjusts }];
    for (const island of islands) island.padding++;
    if (islands.length > 0) this.writeIslands(placement);
    return padded.length + shifted.length + islands.length > 0;
  }

  retarget({ code, placement }: Placed): boolean {
    const { draft } = this;
    const [stray] = this.strays;
    if (stray !== undefined && draft.edits.size > 0) {
      throw new Refusal(stray, 'this branch leaves the code, so nothing can be inserted without changing its target');
    }
    let isChanged = this.writeIslands(placement);
    for (const branch of this.known) {
      const { instruction, source, target, next } = branch;
      const position = placement.startOf(source);
      const [present, distance] = [targetIn(code, position), this.distance(branch, position, placement)];
      const followsLabel = next === undefined && code.targets?.has(position);
      if (followsLabel ? placement.isLabelOf(present!, target) : present === position + WORD + distance) continue;
      const bytes = withImmediate(draft.bytesOf(instruction), distance / WORD);
      draft.change(instruction).replacement = { bytes, target: next && this.nameOf(next) };
      isChanged = true;
    }
    return isChanged;
  }

  private canPad(instruction: number): boolean {
    return isPlainBranch(this.draft.instructions, instruction);
  }

  private links(placement: Placement): (readonly [Link, position: number])[] {
    const hops = this.islands.all.flatMap((island): Hop[] => [...island.hops.values()]);
    return [
      ...this.known.map((branch) => [branch, placement.startOf(branch.source)] as const),
      ...hops.map((hop) => [hop, this.islands.positionOf(hop, placement)] as const),
    ];
  }

  private distance({ next, target }: Link, position: number, placement: Placement): number {
    return (next ? this.islands.positionOf(next, placement) : placement.labelOf(target)) - position - WORD;
  }

  private hopDistance(hop: Hop, placement: Placement): number {
    return this.distance(hop, this.islands.positionOf(hop, placement), placement);
  }

  private hasFaultyHop({ isGuarded, hops, padding }: Island, placement: Placement): boolean {
    if (isGuarded && WORD * (hops.size + padding) === FAULTY_DISTANCE) return true;
    return [...hops.values()].some((hop): boolean => this.hopDistance(hop, placement) === FAULTY_DISTANCE);
  }

  private nameOf({ island, index }: Pick<Hop, 'island'> & { index: number | 'end' }): string {
    return `${this.labelPrefix}${this.islands.all.indexOf(island)}.${index}`;
  }

  private writeIslands(placement: Placement): boolean {
    let isChanged = false;
    for (const island of this.islands.all) {
      const jump = (distance: number): Uint8Array => withImmediate(this.draft.plain('jump').bytes, distance / WORD);
      const words = Array.from(island.hops.values(), (hop): Added => {
        const target = hop.next ? this.nameOf(hop.next) : hop.targetName;
        return { bytes: jump(this.hopDistance(hop, placement)), label: this.nameOf(hop), target };
      }).concat(new Array<Added>(island.padding).fill(this.draft.plain('nop')));
      if (island.isGuarded) {
        if (!isWithinReach(WORD * words.length)) {
          const [{ source }] = island.hops.values();
          throw new Refusal(
            source,
            'too many far labels: an island of branches to them is longer than a branch reaches',
            true,
          );
        }
        const endLabel = this.nameOf({ island, index: 'end' });
        words.push({ ...words.pop()!, endLabel });
        words.unshift({ bytes: jump(WORD * words.length), target: endLabel });
      }
      const edit = this.draft.change(island.host);
      isChanged ||= words.some(
        ({ bytes }, at) => immediateAt(bytes, 0) !== immediateAt(edit.island[at]?.bytes ?? bytes, 0),
      );
      edit.island = words;
    }
    return isChanged;
  }
}
