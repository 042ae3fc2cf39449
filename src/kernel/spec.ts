import { show } from '../core/errors';
import type { CodeObjectVersion } from '../object/header';
import { hardwareOf } from '../target/hardware';
import type { TargetChoice } from '../target/select';
import { type ArgumentType, invalidKernel } from './arguments';

export interface KernelSpec<Argument extends string = string> {
  /** The name that `hipModuleGetFunction` finds it by. */
  readonly name: string;
  /** The arguments in order, by name. */
  readonly args?: Readonly<Record<Argument, ArgumentType>>;
  /** The most work-items that a work-group is launched with: 1 to 1024. The default is 256. */
  readonly maxWorkgroupSize?: number;
  /** In how many dimensions the code gets work-group and work-item IDs. The default is 1. */
  readonly dimensions?: 1 | 2 | 3;
  /** Bytes of LDS for each work-group. */
  readonly ldsSize?: number;
  /** Bytes of scratch memory for each work-item. */
  readonly scratchSize?: number;
  /** The default is 6. */
  readonly codeObjectVersion?: CodeObjectVersion;
  /** Further descriptor fields, named as in assembly without `.amdhsa_`: `{ user_sgpr_dispatch_ptr: 1 }`. */
  readonly descriptor?: Readonly<Record<string, number>>;
}

/** Register counts for code that names fewer than it uses: it indexes registers, or holds raw words. */
export interface RegisterCounts {
  readonly sgprs?: number;
  readonly vgprs?: number;
  readonly agprs?: number;
}

type Ranges = Readonly<Record<string, readonly [number, number] | undefined>>;

/** Refuses unknown keys, and numbers out of range. A key without a range is checked elsewhere. */
function checkOptions(kernel: string, options: object, ranges: Ranges): void {
  for (const [key, value] of Object.entries(options)) {
    if (!Object.hasOwn(ranges, key)) {
      throw invalidKernel(kernel, `there is no option ${show(key)}; there are ${Object.keys(ranges).join(', ')}`);
    }
    const range = ranges[key];
    if (range && value !== undefined && !(Number.isInteger(value) && value >= range[0] && value <= range[1])) {
      throw invalidKernel(kernel, `${key} is ${show(value)}; allowed are integers from ${range[0]} to ${range[1]}`);
    }
  }
}

export function checkSpec(target: TargetChoice, spec: KernelSpec): void {
  const name = spec?.name;
  if (typeof name !== 'string' || !/^[^\0]+$/.test(name)) {
    throw invalidKernel(name, 'the name must be a string, not empty and without a null character');
  }
  const hardware = hardwareOf(target);
  checkOptions(name, spec, {
    name: undefined,
    args: undefined,
    maxWorkgroupSize: [1, hardware.maxWorkgroupSize],
    dimensions: [1, 3],
    ldsSize: [0, hardware.ldsSize],
    scratchSize: [0, 2 ** 32 - 1],
    codeObjectVersion: [hardware.firstCodeObjectVersion, 6],
    descriptor: undefined,
  });
}

export function checkRegisterCounts(target: TargetChoice, kernel: string, counts: RegisterCounts): void {
  const { s, a } = target.processor.registers;
  checkOptions(kernel, counts, { sgprs: [0, s], vgprs: [0, hardwareOf(target).addressableVgprs], agprs: [0, a] });
}
