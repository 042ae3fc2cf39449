import type { Integer } from '../syntax/integer';
import { hardwareOf } from '../target/hardware';
import type { TargetChoice } from '../target/select';
import { type Bits, bitsOfField, descriptorFields, WAVE32_BITS } from './descriptor-fields';
import { isOnOrAny, targetId } from './header';
import { alignUp } from './model';

/** Also its alignment. */
export const DESCRIPTOR_SIZE = 64;
/** Of an `amd_kernel_code_t`, which takes the descriptor's place in code object v2 and for Mesa. */
export const KERNEL_CODE_SIZE = 256;
/** The alignment of a kernel's first instruction. */
export const KERNEL_ALIGNMENT = 256;
/** Where a descriptor holds the 64-bit distance from itself to the kernel's first instruction. */
export const DESCRIPTOR_ENTRY_OFFSET = 16;

const NEXT_FREE_VGPR = '.amdhsa_next_free_vgpr';
const NEXT_FREE_SGPR = '.amdhsa_next_free_sgpr';
const USER_SGPR_COUNT = '.amdhsa_user_sgpr_count';
const ACCUM = '.amdhsa_accum_offset';
const RESERVE_VCC = '.amdhsa_reserve_vcc';
const RESERVE_FLAT_SCRATCH = '.amdhsa_reserve_flat_scratch';
const RESERVE_XNACK = '.amdhsa_reserve_xnack_mask';
const PRELOAD_LENGTH = '.amdhsa_user_sgpr_kernarg_preload_length';
const SHARED_VGPR_COUNT = '.amdhsa_shared_vgpr_count';

const VCC_WIDTH = 2;
const SHARED_VGPR_BLOCK = 8;
/** No processor hands out SGPRs in larger steps. */
const LARGEST_SGPR_GRANULE = 16;

/** The highest register of each file that some code names, or -1. */
export interface HighestRegisters {
  readonly s: number;
  readonly v: number;
  readonly a: number;
}

export interface DescriptorProblem {
  readonly severity: 'error' | 'warning';
  /** The directive at fault, where one is. */
  readonly directive?: string;
  /** That directive only contradicts others, so the fault is the whole block's. */
  readonly contradicts?: boolean;
  /** A warning of a register that the wave does not have, even with its count rounded up. */
  readonly unallocated?: boolean;
  readonly message: string;
}

/** Why a directive cannot stand in an `.amdhsa_kernel` block for this target, if it cannot. */
export function checkKernelDirective(target: TargetChoice, directive: string): string | undefined {
  const field = descriptorFields(target).get(directive);
  if (!field) return `unknown .amdhsa_kernel directive ${directive}`;
  return field.refusal && `${field.refusal}: ${target.processor.name} has no ${directive}`;
}

const vgprBlock = (target: TargetChoice, wave32: boolean): number => hardwareOf(target).vgprBlock * (wave32 ? 2 : 1);

/** The SGPRs that vcc, xnack_mask and flat_scratch take, above the numbered ones. */
export function extraSgprs(target: TargetChoice, vcc: boolean, flatScratch: boolean): number {
  const { sgprsForFlatScratch, sgprsForXnack, launchSetsScratch } = hardwareOf(target);
  return Math.max(
    flatScratch || launchSetsScratch ? sgprsForFlatScratch : 0,
    isOnOrAny(target.xnack) ? sgprsForXnack : 0,
    vcc ? VCC_WIDTH : 0,
  );
}

/** How many numbered SGPRs a kernel can have beside `extra` for vcc and the like. */
export function usableSgprs(target: TargetChoice, extra: number): number {
  const { fixedSgprs, reservesNumberedSgprs } = hardwareOf(target);
  return (fixedSgprs || target.processor.registers.s) - (reservesNumberedSgprs ? extra : 0);
}

/** AGPRs follow the VGPRs where there is one register file, and else have a file of the same size. */
export function totalVgprs(target: TargetChoice, vgprs: number, agprs: number): number {
  const { agprOffsetUnit } = hardwareOf(target);
  return agprOffsetUnit > 0 && agprs > 0 ? alignUp(vgprs, agprOffsetUnit) + agprs : Math.max(vgprs, agprs);
}

const blocks = (count: number, granule: number): number => Math.ceil(Math.max(1, count) / granule) - 1;

class DescriptorPacker {
  readonly bytes = new Uint8Array(DESCRIPTOR_SIZE);
  readonly problems: DescriptorProblem[] = [];
  private readonly view = new DataView(this.bytes.buffer);

  constructor(
    private readonly target: TargetChoice,
    private readonly values: ReadonlyMap<string, Integer>,
  ) {}

  pack(used: HighestRegisters | undefined): void {
    const impliedUserSgprs = this.packFields();
    if (this.problems.length > 0) return;
    const userSgprs = this.packUserSgprs(impliedUserSgprs);
    this.packVgprs();
    // Preloaded arguments land in SGPRs whether or not the code names them.
    this.packSgprs(Math.max(this.value(NEXT_FREE_SGPR), this.value(PRELOAD_LENGTH) > 0 ? userSgprs : 0));
    if (used && !this.problems.some(({ severity }) => severity === 'error')) this.checkUse(used);
  }

  private value(directive: string): number {
    return Number(this.values.get(directive) ?? descriptorFields(this.target).get(directive)?.initial);
  }

  private put({ word, shift }: Bits, value: number): void {
    this.view.setUint32(word, this.view.getUint32(word, true) | (value << shift), true);
  }

  private error(directive: string | undefined, message: string): void {
    this.problems.push({ severity: 'error', directive, message });
  }

  private contradiction(directive: string | undefined, message: string): void {
    this.problems.push({ severity: 'error', directive, contradicts: true, message });
  }

  private outOfRange(directive: string, maximum: number, reason: string = ''): void {
    const given = this.values.get(directive);
    this.error(directive, `value out of range: ${directive} is ${given}, and must be 0 to ${maximum}${reason}`);
  }

  /** Returns how many user SGPRs the fields ask for. */
  private packFields(): number {
    let userSgprs = 0;
    descriptorFields(this.target).forEach((field) => {
      if (field.refusal) return;
      const value = this.values.get(field.directive) ?? field.initial;
      if (value === undefined) this.error(undefined, `${field.directive} directive is required`);
      else if (value < 0 || value > field.maximum) this.outOfRange(field.directive, field.maximum);
      else if (field.bits && !field.derived && value > 0) {
        this.put(field.bits, Number(value));
        userSgprs += field.userSgprs * Number(value);
      }
    });
    if (this.value(RESERVE_XNACK) !== Number(isOnOrAny(this.target.xnack))) {
      const cause = `xnack is ${this.target.xnack} for ${targetId(this.target)}`;
      this.error(RESERVE_XNACK, `${RESERVE_XNACK} does not match target id: ${cause}`);
    }
    return userSgprs;
  }

  private packUserSgprs(implied: number): number {
    const directive = this.values.has(USER_SGPR_COUNT) ? USER_SGPR_COUNT : undefined;
    const count = directive ? this.value(directive) : implied;
    const bits = bitsOfField(this.target, USER_SGPR_COUNT);
    const loaded = hardwareOf(this.target).maxUserSgprs;
    if (count < implied) {
      const cause = `it is ${count}, and they take ${implied}`;
      // The doubled word is llvm-mc's.
      this.contradiction(directive, `amdgpu_user_sgpr_count smaller than than implied by enabled user SGPRs: ${cause}`);
    } else if (count >= 2 ** bits.width) {
      this.error(directive, `too many user SGPRs enabled: ${count}, and the hardware loads ${loaded} at most`);
    } else if (count > loaded) {
      const message = `the kernel asks for ${count} user SGPRs, but the hardware loads ${loaded} at most`;
      this.problems.push({ severity: 'warning', directive, message });
    }
    this.put(bits, count);

    const length = this.value(PRELOAD_LENGTH);
    const end = 4 * (length + this.value('.amdhsa_user_sgpr_kernarg_preload_offset'));
    const size = this.value('.amdhsa_kernarg_size');
    if (length > 0 && size > 0 && end > size) {
      const message = 'Kernarg preload length + offset is larger than the kernarg segment size';
      this.contradiction(PRELOAD_LENGTH, `${message}: it ends at byte ${end} of ${size}`);
    }
    return count;
  }

  private packVgprs(): void {
    const count = this.value(NEXT_FREE_VGPR);
    const wave32 = this.value('.amdhsa_wavefront_size32') === 1;
    const granule = vgprBlock(this.target, wave32);
    const bits = bitsOfField(this.target, NEXT_FREE_VGPR);
    const most = 2 ** bits.width;
    if (count > most * granule) return this.outOfRange(NEXT_FREE_VGPR, most * granule);
    this.put(bits, blocks(count, granule));

    const shared = this.value(SHARED_VGPR_COUNT);
    if (shared > 0 && wave32 && this.values.has('.amdhsa_wavefront_size32')) {
      this.error(SHARED_VGPR_COUNT, 'shared_vgpr_count directive not valid on wavefront size 32');
    } else if (shared * 2 + blocks(count, granule) >= most) {
      const message = 'shared_vgpr_count*2 + compute_pgm_rsrc1.GRANULATED_WORKITEM_VGPR_COUNT cannot exceed 63';
      this.error(SHARED_VGPR_COUNT, message);
    }
    this.packAgprOffset();
  }

  private packAgprOffset(): void {
    const unit = hardwareOf(this.target).agprOffsetUnit;
    if (unit === 0) return;
    const [offset, count] = [this.value(ACCUM), this.value(NEXT_FREE_VGPR)];
    const bits = bitsOfField(this.target, ACCUM);
    const most = unit * 2 ** bits.width;
    if (offset < unit || offset > most || offset % unit !== 0) {
      this.error(ACCUM, `accum_offset should be in range [${unit}..${most}] in increments of ${unit}: it is ${offset}`);
    } else if (offset > alignUp(Math.max(1, count), unit)) {
      this.error(ACCUM, `accum_offset exceeds total VGPR allocation: it is ${offset}, and ${NEXT_FREE_VGPR} ${count}`);
    } else this.put(bits, offset / unit - 1);
  }

  private packSgprs(count: number): void {
    const { sgprBlock, fixedSgprs, reservesNumberedSgprs } = hardwareOf(this.target);
    if (sgprBlock === 0) return;
    const extra = extraSgprs(this.target, this.value(RESERVE_VCC) === 1, this.value(RESERVE_FLAT_SCRATCH) === 1);
    const usable = usableSgprs(this.target, extra);
    if (count > usable) {
      const reason =
        reservesNumberedSgprs && extra > 0 ? `, since ${extra} more are reserved for vcc and the like` : '';
      return this.outOfRange(NEXT_FREE_SGPR, usable, reason);
    }
    this.put(bitsOfField(this.target, NEXT_FREE_SGPR), blocks(fixedSgprs || count + extra, sgprBlock));
  }

  private checkUse(used: HighestRegisters): void {
    const allocated = allocationOf(this.target, this.bytes);
    const warn = (directive: string, file: keyof HighestRegisters, detail: string = ''): void => {
      const message = `the kernel uses ${file}${used[file]}, but ${directive} is ${this.value(directive)}${detail}`;
      this.problems.push({ severity: 'warning', directive, unallocated: used[file] >= allocated[file], message });
    };
    const vgprs = this.value(NEXT_FREE_VGPR);
    const accumOffset = hardwareOf(this.target).agprOffsetUnit > 0 ? this.value(ACCUM) : 0;
    const agprs = Math.max(0, vgprs - accumOffset);
    if (used.v >= vgprs + sharedVgprs(this.target, this.bytes)) warn(NEXT_FREE_VGPR, 'v');
    else if (used.a >= 0 && used.a < agprs && accumOffset > 0 && used.v >= accumOffset)
      warn(ACCUM, 'v', ', where a0 is');
    if (used.a >= agprs)
      warn(NEXT_FREE_VGPR, 'a', accumOffset > 0 ? ` and AGPRs start at ${accumOffset}, which leaves ${agprs}` : '');
    if (hardwareOf(this.target).sgprBlock > 0 && used.s >= this.value(NEXT_FREE_SGPR)) warn(NEXT_FREE_SGPR, 's');
  }
}

/**
 * The descriptor for some `.amdhsa_*` values, which `checkKernelDirective` has passed, with its entry offset left 0.
 * The bytes mean nothing if there is an error. Registers in `used` beyond those that the values allocate are warnings.
 */
export function packKernelDescriptor(
  target: TargetChoice,
  values: ReadonlyMap<string, Integer>,
  used?: HighestRegisters,
): { bytes: Uint8Array; problems: DescriptorProblem[] } {
  const packer = new DescriptorPacker(target, values);
  packer.pack(used);
  return { bytes: packer.bytes, problems: packer.problems };
}

function readBits(descriptor: Uint8Array, { word, shift, width }: Bits): number {
  const view = new DataView(descriptor.buffer, descriptor.byteOffset, DESCRIPTOR_SIZE);
  return (view.getUint32(word, true) >>> shift) % 2 ** width;
}

export const isWave32Descriptor = (descriptor: Uint8Array): boolean => readBits(descriptor, WAVE32_BITS) === 1;

/** A wave64 may have these after its own. */
function sharedVgprs(target: TargetChoice, descriptor: Uint8Array): number {
  const { bits, refusal } = descriptorFields(target).get(SHARED_VGPR_COUNT)!;
  return refusal || isWave32Descriptor(descriptor) ? 0 : SHARED_VGPR_BLOCK * readBits(descriptor, bits!);
}

/** How many registers of each file the hardware gives a wave. */
function allocationOf(target: TargetChoice, descriptor: Uint8Array): HighestRegisters {
  const { vgprGranule, agprOffsetUnit, sgprBlock } = hardwareOf(target);
  const count = (directive: string, unit: number): number =>
    unit && (readBits(descriptor, bitsOfField(target, directive)) + 1) * unit;
  const wave32 = isWave32Descriptor(descriptor) && target.processor.waveSizes.includes(32);
  const vgprs = alignUp(count(NEXT_FREE_VGPR, vgprBlock(target, wave32)), vgprGranule * (wave32 ? 2 : 1));
  return {
    s: alignUp(count(NEXT_FREE_SGPR, sgprBlock), LARGEST_SGPR_GRANULE) || target.processor.registers.s,
    v: vgprs + sharedVgprs(target, descriptor),
    a: Math.max(0, vgprs - count(ACCUM, agprOffsetUnit)),
  };
}

/** Names each file in which some code goes past what a descriptor allocates. */
export function allocationFaults(target: TargetChoice, descriptor: Uint8Array, used: HighestRegisters): string[] {
  const allocated = allocationOf(target, descriptor);
  return (['v', 'a', 's'] as const)
    .filter((file) => used[file] >= allocated[file])
    .map(
      (file) =>
        `the kernel uses ${file}${used[file]}, but its descriptor allocates ${allocated[file]} ${file.toUpperCase()}GPRs`,
    );
}

/**
 * The bits do not say which of the allocated SGPRs are reserved. This reserves all that the code leaves room for, so
 * that whoever edits it stays clear of them.
 */
function unpackSgprs(target: TargetChoice, descriptor: Uint8Array, highestSgpr: () => number): [string, number][] {
  const { registers } = target.processor;
  const { sgprBlock } = hardwareOf(target);
  if (sgprBlock === 0) return [[NEXT_FREE_SGPR, registers.s]];
  const allocated = (readBits(descriptor, bitsOfField(target, NEXT_FREE_SGPR)) + 1) * sgprBlock;
  // Without the directive, flat_scratch is always reserved.
  const isFixed = checkKernelDirective(target, RESERVE_FLAT_SCRATCH) !== undefined;
  const free = (vcc: boolean, flatScratch: boolean): number =>
    Math.min(allocated - extraSgprs(target, vcc, flatScratch), registers.s);
  const needed = free(true, true) < free(false, false) ? highestSgpr() + 1 : 0;
  const vcc = free(true, false) >= needed;
  const flatScratch = vcc && free(true, true) >= needed;
  return [
    [NEXT_FREE_SGPR, free(vcc, flatScratch || isFixed)],
    [RESERVE_VCC, Number(vcc)],
    [RESERVE_FLAT_SCRATCH, Number(flatScratch)],
  ];
}

/**
 * The directives that give a descriptor. Register counts are the largest with these bits. The result is not `exact`
 * where bits are set that no directive sets.
 */
export function unpackKernelDescriptor(
  target: TargetChoice,
  descriptor: Uint8Array,
  highestSgpr: () => number,
): { values: Map<string, number>; exact: boolean } {
  const held = (directive: string): number => readBits(descriptor, bitsOfField(target, directive));
  const counts = new Map<string, number>([
    [USER_SGPR_COUNT, held(USER_SGPR_COUNT)],
    [NEXT_FREE_VGPR, (held(NEXT_FREE_VGPR) + 1) * vgprBlock(target, isWave32Descriptor(descriptor))],
    [ACCUM, (held(ACCUM) + 1) * hardwareOf(target).agprOffsetUnit],
    ...unpackSgprs(target, descriptor, highestSgpr),
  ]);
  const values = new Map<string, number>();
  for (const { directive, bits, derived, refusal } of descriptorFields(target).values()) {
    const value = bits && !derived ? readBits(descriptor, bits) : counts.get(directive);
    if (!refusal && value !== undefined) values.set(directive, value);
  }
  const { bytes, problems } = packKernelDescriptor(target, values);
  const isEntry = (at: number): boolean => at >= DESCRIPTOR_ENTRY_OFFSET && at < DESCRIPTOR_ENTRY_OFFSET + 8;
  const exact =
    problems.every(({ severity }) => severity !== 'error') &&
    bytes.every((byte, at) => isEntry(at) || byte === descriptor[at]);
  return { values, exact };
}
