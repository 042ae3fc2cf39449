import { show } from '../core/errors';
import { hasOwnEntries } from '../core/known-options';
import type { CodeObjectVersion } from '../object/header';
import { hardwareOf } from '../target/hardware';
import type { TargetChoice } from '../target/select';
import { type ArgumentType, invalidKernel } from './arguments';
import type { HiddenArgument } from './hidden-arguments';

export interface KernelSpec<Argument extends string = string, Hidden extends HiddenArgument = HiddenArgument> {
  /** The name that `hipModuleGetFunction` finds it by. */
  readonly name: string;
  /** The arguments in order, by name. */
  readonly args?: Readonly<Record<Argument, ArgumentType>>;
  /** What the runtime is to append to them, such as `blockCountX`. */
  readonly hiddenArgs?: readonly Hidden[];
  /** The most work-items that a work-group is launched with: 1 to 1024. The default is 256. */
  readonly maxWorkgroupSize?: number;
  /** The only size of work-group that it may be launched with, in x, y and z. */
  readonly workgroupSize?: readonly number[];
  /** In how many dimensions the code gets IDs. The default is the length of `workgroupSize`, or 1. */
  readonly dimensions?: 1 | 2 | 3;
  /** Bytes of LDS for each work-group. */
  readonly ldsSize?: number;
  /** Whether the launch adds LDS after that. */
  readonly dynamicLds?: boolean;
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

export const dimensionsOf = ({ dimensions, workgroupSize }: KernelSpec): number =>
  dimensions ?? workgroupSize?.length ?? 1;

/** By key: a range of integers, the allowed values, or nothing for a value that is checked elsewhere. */
export type Rules = Readonly<
  Record<string, readonly [least: number, most: number] | { readonly oneOf: readonly unknown[] } | 'record' | undefined>
>;

export const BOOLEAN = { oneOf: [true, false] };

export const isIntegerIn = (value: unknown, least: number, most: number): boolean =>
  Number.isInteger(value) && (value as number) >= least && (value as number) <= most;

/** What is wrong with some options, if anything. */
export function optionsFault(options: object, rules: Rules): string | undefined {
  if (!hasOwnEntries(options)) return `the options are ${show(options)}, and no object of plain properties`;
  for (const [key, value] of Object.entries(options)) {
    if (!Object.hasOwn(rules, key))
      return `there is no option ${show(key)}; there are ${Object.keys(rules).join(', ')}`;
    const rule = rules[key];
    if (rule === undefined || value === undefined) continue;
    if (rule === 'record') {
      if (value === null || hasOwnEntries(value)) continue;
      return `${key} is ${show(value)}; allowed is an object of plain properties`;
    }
    if ('oneOf' in rule ? rule.oneOf.includes(value) : isIntegerIn(value, ...rule)) continue;
    const allowed = 'oneOf' in rule ? rule.oneOf.join(', ') : `integers from ${rule[0]} to ${rule[1]}`;
    return `${key} is ${show(value)}; allowed are ${allowed}`;
  }
  return undefined;
}

function workgroupFault({ workgroupSize, maxWorkgroupSize }: KernelSpec, most: number): string | undefined {
  if (workgroupSize === undefined) return undefined;
  if (maxWorkgroupSize !== undefined) return 'workgroupSize and maxWorkgroupSize exclude each other';
  const isValid =
    Array.isArray(workgroupSize) &&
    isIntegerIn(workgroupSize.length, 1, 3) &&
    workgroupSize.every((size): boolean => isIntegerIn(size, 1, most)) &&
    workgroupSize.reduce((product, size): number => product * size) <= most;
  if (isValid) return undefined;
  return `workgroupSize is ${show(workgroupSize)}; allowed is a list of 1 to 3 sizes whose product is at most ${most}`;
}

export const isSymbolName = (name: unknown): name is string => typeof name === 'string' && /^[^\0]+$/.test(name);
export const NAME_FAULT = 'the name must be a string, not empty and without a null character';

export function specRules(target: TargetChoice): Rules {
  const hardware = hardwareOf(target);
  return {
    name: undefined,
    args: undefined,
    hiddenArgs: undefined,
    maxWorkgroupSize: [1, hardware.maxWorkgroupSize],
    workgroupSize: undefined,
    dimensions: [1, 3],
    ldsSize: [0, hardware.ldsSize],
    dynamicLds: BOOLEAN,
    scratchSize: [0, 2 ** 32 - 1],
    codeObjectVersion: [hardware.firstCodeObjectVersion, 6],
    descriptor: 'record',
  };
}

export function checkSpec(target: TargetChoice, spec: KernelSpec, rules: Rules = specRules(target)): void {
  const name = spec?.name;
  if (!isSymbolName(name)) throw invalidKernel(name, NAME_FAULT);
  const fault = optionsFault(spec, rules) ?? workgroupFault(spec, hardwareOf(target).maxWorkgroupSize);
  if (fault !== undefined) throw invalidKernel(name, fault);
}

export function countRules(target: TargetChoice): Rules {
  const { s, a } = target.processor.registers;
  return { sgprs: [0, s], vgprs: [0, hardwareOf(target).addressableVgprs], agprs: [0, a] };
}

export function checkBuildOptions(target: TargetChoice, kernel: string, options: object): void {
  const { sgprs, vgprs, agprs } = countRules(target);
  const fault = optionsFault(options, {
    sgprs,
    vgprs,
    agprs,
    hazards: { oneOf: ['check', 'fix'] },
    longBranches: BOOLEAN,
  });
  if (fault !== undefined) throw invalidKernel(kernel, fault);
}
