import { BRANCH_REACH, NOP_WORD, isWithinReach } from './branch';
import { EncodeError, show } from './errors';
import { literalWord } from './literals';
import { WIDE_LITERAL } from './operand-bits';
import type { Alignment } from './splice';
import type * as Padding from './branch-padder';

const MAX_SIZE = 2 ** 30;

export interface CodeBufferOptions {
  /** How many bytes to allocate at first. */
  readonly capacity?: number;
  /** Whether a branch may name a label that is out of its reach. `build` or `gpu.mend` then gets it there. */
  readonly longBranches?: boolean;
}

/** What some code was emitted for. */
export interface Origin {
  readonly processor: { readonly name: string; readonly generation: string };
  readonly waveSize: number;
}

/** A place in one buffer's code. `CodeBuffer.label` makes it and `CodeBuffer.bind` places it. */
export class Label {
  /** @internal Where the branches are that wait for it. */
  readonly waiting: number[] = [];
  /** @internal */
  position: number | undefined = undefined;
  /** @internal Whether a branch names it. */
  isUsed: boolean = false;

  /** @internal */
  constructor(
    readonly name: string,
    /** @internal The buffer's `labels` when it was made, which `reset` replaces. */
    readonly family: Label[],
    private readonly code: CodeBuffer,
  ) {}

  /** Its byte offset, once it is bound. */
  get offset(): number | undefined {
    const { code } = this;
    code.padder?.pin();
    if (this.position === code.end) code.lastRead = code.end;
    return this.position;
  }

  toString(): string {
    return `label ${this.name}`;
  }
}

function checkInteger(call: string, name: string, value: number, min: number, max: number): void {
  if (!Number.isInteger(value) || value < min || value > max) {
    throw new EncodeError(
      'invalid-argument',
      `${call}: ${name} is ${show(value)}; allowed are integers from ${min} to ${max}`,
    );
  }
}

function optionsOf(options: number | CodeBufferOptions): CodeBufferOptions {
  if (typeof options !== 'object' || options === null) return { capacity: options };
  for (const [key, value] of Object.entries(options)) {
    if (value === undefined || key === 'capacity' || (key === 'longBranches' && typeof value === 'boolean')) continue;
    const known = 'the options are capacity, a number, and longBranches, true or false';
    throw new EncodeError('invalid-argument', `CodeBuffer: ${key} is ${show(value)}; ${known}`);
  }
  return options;
}

/** Growing memory that `emit` appends to. */
export class CodeBuffer {
  /** @internal */
  data: DataView;
  /** @internal */
  capacity: number;
  /** @internal */
  end: number = 0;
  /** @internal */
  labels: Label[] = [];
  /** @internal */
  memory: Uint8Array;
  /** @internal */
  readonly longBranches: boolean;
  /** @internal By offset: the branches that do not reach their label. */
  farBranches: Map<number, Label> | undefined = undefined;
  /** @internal What is padded anew if code is inserted. */
  alignments: Alignment[] = [];
  /** @internal The start and the end of each run of bytes that `emit` has not written. */
  raws: number[] = [];
  /** @internal The targets for which the end of a wave has been emitted into it. */
  origins: readonly Origin[] = [];
  /** @internal From the first branch for a processor that needs it. */
  padder: Padding.BranchPadder | undefined = undefined;
  /** @internal The last offset that the caller has been told of. What is written there next must stay there. */
  lastRead: number = -1;

  /** @param options A number is the `capacity`. */
  constructor(options: number | CodeBufferOptions = 1024) {
    const { capacity = 1024, longBranches = false } = optionsOf(options);
    this.longBranches = longBranches;
    checkInteger('CodeBuffer', 'capacity', capacity, 0, MAX_SIZE);
    this.memory = new Uint8Array(capacity);
    this.data = new DataView(this.memory.buffer);
    this.capacity = capacity;
  }

  /** How many bytes it holds: where the next instruction goes. */
  get offset(): number {
    this.padder?.pin();
    return (this.lastRead = this.end);
  }

  /** A copy of the code. Every label that a branch refers to must be bound. */
  bytes(): Uint8Array {
    this.checkLinked();
    return this.memory.slice(0, this.end);
  }

  /** The code without a copy, valid until the buffer next changes. */
  view(): Uint8Array {
    this.checkLinked();
    return this.memory.subarray(0, this.end);
  }

  /** @internal The same, but far branches have no distance yet. */
  unlinked(): Uint8Array {
    this.checkBound();
    return this.memory.subarray(0, this.end);
  }

  /** Empties the buffer and keeps its memory. Its labels are no longer valid. */
  reset(): void {
    this.end = 0;
    this.lastRead = -1;
    if (this.labels.length > 0) this.labels = [];
    if (this.raws.length > 0) this.raws = [];
    if (this.alignments.length > 0) this.alignments = [];
    if (this.origins.length > 0) this.origins = [];
    this.padder = this.farBranches = undefined;
  }

  /** Appends one raw 32-bit word. */
  word(value: number): void {
    checkInteger('word', 'the value', value, -0x80000000, 0xffffffff);
    put1(this, value);
    this.markRaw(4);
  }

  byte(value: number): void {
    this.fill(1, value);
  }

  /** Appends `count` copies of a byte. */
  fill(count: number, byte: number): void {
    checkInteger('fill', 'the count', count, 0, MAX_SIZE);
    checkInteger('fill', 'the byte', byte, -0x80, 0xff);
    this.reserve(count);
    this.memory.fill(byte, this.end, (this.end += count));
    this.markRaw(count);
  }

  /** Appends raw bytes. */
  raw(bytes: Uint8Array): void {
    if (!(ArrayBuffer.isView(bytes) && bytes.BYTES_PER_ELEMENT === 1)) {
      throw new EncodeError('invalid-argument', `raw: ${show(bytes)} is no Uint8Array`);
    }
    this.putInstructions(bytes);
    this.markRaw(bytes.length);
  }

  /** @internal Unlike raw bytes, these are never taken for data. */
  putInstructions(bytes: Uint8Array): void {
    this.reserve(bytes.length);
    this.memory.set(bytes, this.end);
    this.end += bytes.length;
  }

  /** Appends another buffer's code, whose labels must be bound. */
  append(other: CodeBuffer): void {
    if (!(other instanceof CodeBuffer))
      throw new EncodeError('invalid-argument', `append: ${show(other)} is no CodeBuffer`);
    const bytes = other.view();
    for (const origin of other.origins) noteOrigin(this, origin);
    const { end } = this;
    this.reserve(bytes.length);
    this.memory.set(bytes, end);
    for (const [index, offset] of [...other.raws].entries()) {
      this.end = end + offset;
      if (index % 2 === 1) this.markRaw(offset - other.raws[index - 1]);
    }
    this.end = end + bytes.length;
    for (const padding of [...other.alignments].filter(({ alignment }): boolean => end % alignment === 0)) {
      this.alignments.push({ ...padding, start: end + padding.start, end: end + padding.end });
    }
  }

  /** Pads to a multiple of `alignment` bytes, a power of two. The padding is `s_nop 0` unless a word is given. */
  align(alignment: number, word: number = NOP_WORD): void {
    checkInteger('align', 'the alignment', alignment, 1, MAX_SIZE);
    checkInteger('align', 'the word', word, -0x80000000, 0xffffffff);
    if (alignment & (alignment - 1))
      throw new EncodeError('invalid-argument', `align: ${alignment} is no power of two`);
    const padding = -this.end & (alignment - 1);
    this.reserve(padding);
    this.alignments.push({ start: this.end, end: this.end + padding, alignment, word });
    this.fill(padding % 4, 0);
    for (let left = padding >> 2; left > 0; left--) put1(this, word);
    this.markRaw(padding & ~3);
  }

  /** Replaces the 32-bit word at a byte offset. */
  patch(offset: number, word: number): void {
    checkInteger('patch', 'the offset', offset, 0, this.end - 4);
    checkInteger('patch', 'the word', word, -0x80000000, 0xffffffff);
    this.data.setInt32(offset, word, true);
  }

  /** Makes a label that branches can refer to, before or after it is bound. The name is for messages. */
  label(name: string = `#${this.labels.length}`): Label {
    const label = new Label(name, this.labels, this);
    this.labels.push(label);
    return label;
  }

  /** Places a label at the present offset, and returns it. */
  bind(label: Label): Label {
    if (!(label instanceof Label) || label.family !== this.labels || label.position !== undefined) {
      throw new EncodeError('invalid-label', `bind: ${show(label)} is no unbound label of this buffer`);
    }
    for (const branch of label.waiting) {
      const fault = distanceFault(this, label, branch, this.end);
      if (fault !== undefined) throw new EncodeError('branch-out-of-range', `bind: ${fault}`);
    }
    label.position = this.end;
    this.padder?.addLabel(label);
    for (const branch of label.waiting.splice(0)) this.aim(branch, label);
    return label;
  }

  /** @internal Fills in a branch's distance, or keeps the branch for when that can be done. */
  aim(branch: number, label: Label): void {
    const { position } = label;
    if (position === undefined) label.waiting.push(branch);
    else if (isWithinReach(position - branch - 4)) this.data.setInt16(branch, (position - branch - 4) / 4, true);
    else (this.farBranches ??= new Map()).set(branch, label);
  }

  /** @internal */
  reserve(count: number): void {
    const needed = this.end + count;
    if (needed <= this.capacity) return;
    if (needed > MAX_SIZE) throw new EncodeError('invalid-argument', `a buffer holds at most ${MAX_SIZE} bytes`);
    const memory = new Uint8Array(Math.min(MAX_SIZE, Math.max(needed, 2 * this.capacity)));
    memory.set(this.memory.subarray(0, this.end));
    this.memory = memory;
    this.data = new DataView(memory.buffer);
    this.capacity = memory.length;
  }

  /** Notes that the last bytes are not known to be instructions. */
  private markRaw(count: number): void {
    const { raws, end } = this;
    if (raws.length > 0 && raws[raws.length - 1] === end - count) raws[raws.length - 1] = end;
    else if (count > 0) raws.push(end - count, end);
  }

  private checkLinked(): void {
    this.checkBound();
    for (const [branch, label] of this.farBranches ?? []) {
      const advice = 'build and gpu.mend get it there, with the option longBranches';
      throw new EncodeError('branch-out-of-range', `${farCause(label, branch, label.position!)}; ${advice}`);
    }
  }

  private checkBound(): void {
    this.padder?.pin();
    for (const label of this.labels) {
      if (label.waiting.length > 0) {
        throw new EncodeError(
          'unbound-label',
          `the branch at offset ${label.waiting[0]} refers to ${label}, which is not bound`,
        );
      }
    }
  }
}

const farCause = (label: Label, branch: number, target: number): string =>
  `${label} is ${target - branch - 4} bytes from the branch at offset ${branch}; a branch reaches from -${BRANCH_REACH} to ${BRANCH_REACH - 4}`;

function distanceFault(code: CodeBuffer, label: Label, branch: number, target: number): string | undefined {
  const distance = target - branch - 4;
  if (distance % 4 !== 0) return `${label} is ${distance} bytes from its branch, which is no whole number of words`;
  if (isWithinReach(distance) || code.longBranches) return undefined;
  return `${farCause(label, branch, target)}, and any distance in a new CodeBuffer({ longBranches: true })`;
}

/** Why a branch at the end of the buffer cannot refer to the label. */
export function labelFault(code: CodeBuffer, label: Label): string | undefined {
  if (label.family !== code.labels) return `${label} belongs to another buffer, or was made before reset()`;
  return label.position === undefined ? undefined : distanceFault(code, label, code.end, label.position);
}

export const reaches = (code: CodeBuffer, label: Label): boolean => labelFault(code, label) === undefined;

/** Follows the store of a branch. `isPlain` is whether the target is its only operand. */
export function linkBranch(
  isa: { readonly padsBranches: boolean },
  code: CodeBuffer,
  target: unknown,
  isPlain: boolean,
): void {
  if (!(target instanceof Label)) return;
  target.isUsed = true;
  code.aim(code.end - 4, target);
  if (!isa.padsBranches) return;
  code.padder ??= new (require('#core/branch-padder') as typeof Padding).BranchPadder(code);
  code.padder.addBranch(code.end - 4, target, isPlain);
}

export function noteOrigin(code: CodeBuffer, origin: Origin): void {
  if (!code.origins.includes(origin)) code.origins = [...code.origins, origin];
}

export function checkBuffer(code: unknown): void {
  if (code instanceof CodeBuffer) return;
  throw new EncodeError('invalid-argument', `the first argument of an emit call is a CodeBuffer, not ${show(code)}`);
}

function grow(code: CodeBuffer, count: number): void {
  checkBuffer(code);
  code.reserve(count);
}

/* The stores of generated code. What is no buffer has no room, and so meets the check in `grow`. */

export function put1(code: CodeBuffer, word0: number): void {
  const at = code.end;
  if (!(at + 4 <= code.capacity)) grow(code, 4);
  code.data.setInt32(at, word0, true);
  code.end = at + 4;
}

export function put2(code: CodeBuffer, word0: number, word1: number): void {
  const at = code.end;
  if (!(at + 8 <= code.capacity)) grow(code, 8);
  const data = code.data;
  data.setInt32(at, word0, true);
  data.setInt32(at + 4, word1, true);
  code.end = at + 8;
}

export function put3(code: CodeBuffer, word0: number, word1: number, word2: number): void {
  const at = code.end;
  if (!(at + 12 <= code.capacity)) grow(code, 12);
  const data = code.data;
  data.setInt32(at, word0, true);
  data.setInt32(at + 4, word1, true);
  data.setInt32(at + 8, word2, true);
  code.end = at + 12;
}

export function putLiteral(code: CodeBuffer, bits: number): void {
  if (bits & WIDE_LITERAL) put2(code, literalWord(bits, 0), literalWord(bits, 1));
  else put1(code, literalWord(bits, 0));
}
