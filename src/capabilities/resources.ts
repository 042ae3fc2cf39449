/* What each kernel of a code object takes from the GPU. */

import { cached } from '../core/cached';
import { lastAtOrBefore } from '../core/search';
import { extraSgprs, isWave32Descriptor, KERNEL_CODE_SIZE, unpackKernelDescriptor } from '../object/descriptor';
import { unpackKernelCode } from '../object/kernel-code';
import { kernelMetadata } from '../object/metadata/kernel-notes';
import { type Descriptor, findAllDescriptors, kernelName } from '../object/kernel-symbols';
import { type ObjectFile, type ObjectSymbol, SymbolType } from '../object/model';
import { hardwareOf } from '../target/hardware';
import type { TargetChoice } from '../target/select';
import { occupancy, type Resources } from './occupancy';

export interface KernelResources {
  readonly name: string;
  /** Of its code, in bytes. */
  readonly size: number;
  /** As the metadata states them, or else as they are allocated. Where AGPRs share their file, they count here too. */
  readonly vgprs: number;
  readonly agprs: number;
  /** With those that vcc and the like take. */
  readonly sgprs: number;
  /** Bytes for each work-group. */
  readonly lds: number;
  /** Bytes for each work-item. */
  readonly scratch: number;
  readonly waveSize: 32 | 64;
  /** How many waves a SIMD holds at most. */
  readonly occupancy: number;
}

export interface DescribedKernel {
  readonly resources: KernelResources;
  readonly descriptor: Descriptor;
  /** With the kernel's own wave size, and the place where its work-groups run. */
  readonly target: TargetChoice;
  /** What its occupancy follows from. */
  readonly takes: Resources;
  /** Whether the metadata requires that size of work-group. Otherwise it is the largest. */
  readonly hasFixedSize: boolean;
  /** The bytes of its arguments, where they are stated. A descriptor has 0 for that too. */
  readonly argumentsSize: number | undefined;
  /** A field of its descriptor, named without `.amdhsa_`. It is 0 where the processor lacks it. */
  field(name: string): number;
}

/** The size of each kernel's code. Where its symbol has none, it reaches to the next kernel or function. */
function sizesOf(symbols: readonly ObjectSymbol[], kernels: readonly Descriptor[]): number[] {
  const byName = new Map(symbols.map((symbol) => [symbol.name, symbol]));
  const codes = kernels.map((kernel) => byName.get(kernelName(kernel)));
  const starts = new Map<ObjectSymbol['place'], number[]>();
  for (const symbol of [...codes, ...symbols.filter(({ type }) => type === SymbolType.function)]) {
    if (symbol) cached(starts, symbol.place, () => []).push(Number(symbol.value));
  }
  for (const list of starts.values()) list.sort((one, other) => one - other);
  return codes.map((code) => {
    if (!code || typeof code.place === 'string') return 0;
    const list = starts.get(code.place)!;
    const next = list[lastAtOrBefore(list, (index) => list[index], Number(code.value)) + 1] ?? code.place.size;
    return Math.max(
      0,
      (Number(code.size) || next - Number(code.value)) - (code.type === SymbolType.kernel ? KERNEL_CODE_SIZE : 0),
    );
  });
}

/** What the hardware hands out, which it reads from the descriptor. An `amd_kernel_code_t` has those bits in the same places. */
function allocationOf(
  target: TargetChoice,
  { bytes }: Descriptor,
): { target: TargetChoice; value: (name: string) => number; sgprs: number } {
  const { values } = unpackKernelDescriptor(target, bytes, () => -1);
  const value = (name: string): number => values.get(`.amdhsa_${name}`) ?? 0;
  const waveSize = isWave32Descriptor(bytes) && target.processor.waveSizes.includes(32) ? 32 : 64;
  const features = value('workgroup_processor_mode') === 1 ? target.features : new Set([...target.features, 'cumode']);
  const extra = extraSgprs(target, value('reserve_vcc') === 1, value('reserve_flat_scratch') === 1);
  return { target: { ...target, waveSize, features }, value, sgprs: value('next_free_sgpr') + extra };
}

export function describeKernels(common: TargetChoice, object: ObjectFile): DescribedKernel[] {
  const kernels = findAllDescriptors(object.symbols).sort((one, other) => one.offset - other.offset);
  const sizes = sizesOf(object.symbols, kernels);
  const notes = kernelMetadata(object.sections);
  return kernels.map((kernel, index): DescribedKernel => {
    const { target, value, sgprs: allocatedSgprs } = allocationOf(common, kernel);
    const old = kernel.symbol.type === SymbolType.kernel ? unpackKernelCode(kernel.bytes) : undefined;
    const metadata = notes.get(kernel.symbol.name) ?? {};
    const stated = (key: string, field?: string): number | undefined => {
      const given = old && field ? Number(old.get(field)) : metadata[key];
      return Number.isSafeInteger(given) && (given as number) >= 0 ? (given as number) : undefined;
    };
    const allocated = value('next_free_vgpr');
    const sgprs = stated('.sgpr_count', 'wavefront_sgpr_count') ?? allocatedSgprs;
    const lds = old ? stated('', 'workgroup_group_segment_byte_size')! : value('group_segment_fixed_size');
    const required = metadata['.reqd_workgroup_size'];
    const workgroupSize =
      (Array.isArray(required) && required.reduce((size, each) => size * each, 1)) ||
      stated('.max_flat_workgroup_size');
    // Where VGPRs and AGPRs share a file, the descriptor counts both.
    const vgprs = Math.min(allocated, hardwareOf(target).addressableVgprs);
    const shared = hardwareOf(target).agprOffsetUnit > 0 ? allocated - vgprs : 0;
    const takes = { vgprs, agprs: shared, sgprs, ldsSize: lds, workgroupSize: workgroupSize || undefined };
    const resources = {
      name: kernelName(kernel),
      size: sizes[index],
      vgprs: stated('.vgpr_count', 'workitem_vgpr_count') ?? allocated,
      agprs: stated('.agpr_count') ?? (value('accum_offset') > 0 ? Math.max(0, allocated - value('accum_offset')) : 0),
      sgprs,
      lds,
      scratch: old ? stated('', 'workitem_private_segment_byte_size')! : value('private_segment_fixed_size'),
      waveSize: target.waveSize,
      occupancy: occupancy(target, takes),
    };
    const argumentsSize = Math.max(
      old ? 0 : value('kernarg_size'),
      stated('.kernarg_segment_size', 'kernarg_segment_byte_size') ?? 0,
    );
    return {
      resources,
      descriptor: kernel,
      target,
      takes,
      hasFixedSize: Array.isArray(required),
      argumentsSize: argumentsSize || undefined,
      field: value,
    };
  });
}
