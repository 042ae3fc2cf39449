import { CodeBuffer } from '../core/code-buffer';
import { show } from '../core/errors';
import { onDemand } from '../core/on-demand';
import type { Sgpr } from '../core/operand-types';
import { s, ttmp } from '../core/register-files';
import type { MendOptions } from '../hazards/fix/fixer';
import type * as Fixing from '../hazards/typed';
import { totalVgprs } from '../object/descriptor';
import { hardwareOf } from '../target/hardware';
import type { InstructionSet } from '../target/instruction-set';
import { invalidKernel } from './arguments';
import { kernelDefinitions, linkDefinitions } from './code-object';
import {
  descriptorFindings,
  flowFindings,
  isFatal,
  type KernelFinding,
  memoryFindings,
  originFindings,
  registerFindings,
} from './findings';
import type * as Hazards from './hazards';
import type { HiddenArgument } from './hidden-arguments';
import { KernelError } from './kernel-error';
import { Launch } from './launch';
import { hasPreloadEntry, preloadEntrySize, withPreloadEntry } from './preload-entry';
import { checkBuildOptions, checkSpec, dimensionsOf, type KernelSpec, type RegisterCounts } from './spec';
import { mnemonicOf } from '../flow/roles';
import { findReachable } from '../flow/reachability';

export type { ArgumentType } from './arguments';
export type { KernelSpec, RegisterCounts } from './spec';

/** With `hazards: 'check'`, code that lacks a wait or wait states is refused. */
export interface BuildOptions extends RegisterCounts, MendOptions {}

/** A kernel's interface: where its code finds its inputs, and how that code becomes a code object. */
export interface Kernel<Argument extends string = string> {
  readonly name: string;
  /** Each argument's byte offset from `argumentPointer`. */
  readonly offsets: Readonly<Record<Argument, number>>;
  /** How many bytes the host passes. */
  readonly argumentsSize: number;
  /** The pair that holds the address of the arguments at the kernel's start. */
  readonly argumentPointer: Sgpr<2>;
  /**
   * The register with the work-group's ID in each dimension. From gfx12 on, y and z are the halves of one register. In a
   * launch with clusters it has the cluster's ID.
   */
  readonly workgroupId: readonly Sgpr<1>[];
  /** All that is wrong with the kernel if it has this code. For a sound one it is `[]`. */
  check(code: CodeBuffer | Uint8Array, registers?: RegisterCounts): KernelFinding[];
  /** The loadable code object (`.hsaco`) for some code. It refuses only what can never run. */
  build(code: CodeBuffer | Uint8Array, options?: BuildOptions): Uint8Array;
}

const fixing = onDemand((): typeof Fixing => require('#hazards/typed'));
const hazards = onDemand((): typeof Hazards => require('#kernel/hazards'));

interface Examined {
  readonly code: Uint8Array;
  readonly counts: Required<RegisterCounts>;
  readonly descriptor: Uint8Array;
  readonly findings: KernelFinding[];
  readonly lacksPreloadEntry: boolean;
}

class KernelBuilder {
  constructor(
    private readonly set: InstructionSet,
    private readonly launch: Launch,
  ) {}

  check(source: CodeBuffer | Uint8Array, given: RegisterCounts): KernelFinding[] {
    return this.examine(source, given, true).findings;
  }

  build(source: CodeBuffer | Uint8Array, options: BuildOptions): Uint8Array {
    const { set, launch } = this;
    const { name, codeObjectVersion } = launch.spec;
    // With `fix` too, since no insertion helps against some errata.
    const isStrict = options?.hazards !== undefined;
    const { code, counts, descriptor, findings, lacksPreloadEntry } = this.examine(source, options, isStrict);
    const refused = findings.filter((each) => isFatal(each) || each.code === 'missing-wait' || each.code === 'hazard');
    if (refused.length > 0) throw new KernelError(`kernel ${show(name)}`, refused);
    const bytes = lacksPreloadEntry ? withPreloadEntry(set, launch, code) : code;
    const definitions = kernelDefinitions({ name, bytes, alignment: 1, references: [] }, descriptor);
    return linkDefinitions(set.target, definitions, [launch.metadata(counts)], codeObjectVersion);
  }

  private bytesOf(source: CodeBuffer | Uint8Array, { hazards: wanted, longBranches }: BuildOptions): Uint8Array {
    const isBuffer = source instanceof CodeBuffer;
    if (!isBuffer && !ArrayBuffer.isView(source)) {
      const cause = Array.isArray(source)
        ? 'a list, and no CodeBuffer or Uint8Array: pass the buffer itself, or join several with append'
        : `${show(source)}, and no CodeBuffer or Uint8Array`;
      throw invalidKernel(this.launch.spec.name, `the code is ${cause}`);
    }
    if (wanted !== 'fix' && !(isBuffer && source.longBranches)) return isBuffer ? source.view() : source;
    const options = { hazards: wanted === 'fix' ? wanted : undefined, longBranches, kernels: [0], leavesErrata: true };
    return fixing().fixCode(this.set, source, options).bytes;
  }

  private examine(source: CodeBuffer | Uint8Array, options: BuildOptions, findsHazards: boolean): Examined {
    const { set, launch } = this;
    const { target } = set;
    checkBuildOptions(target, launch.spec.name, options);
    const foreign = originFindings(target, source instanceof CodeBuffer ? source.origins : []);
    const isForeign = foreign.some(isFatal);
    const code = this.bytesOf(source, isForeign ? {} : options);
    const entrySize = preloadEntrySize(launch);
    const hasEntry = entrySize > 0 && hasPreloadEntry(set, code, entrySize);
    const found = findReachable(set, code, hasEntry ? [0, entrySize] : [0], false);
    const counts = launch.countsFor(found.counts, options);
    const { bytes: descriptor, problems } = launch.descriptor(counts);
    const lacksPreloadEntry = entrySize > 0 && !hasEntry;
    const examined = (findings: KernelFinding[]): Examined => ({
      code,
      counts,
      descriptor,
      lacksPreloadEntry,
      findings,
    });
    // What such code seems to do would only mislead.
    if (isForeign) return examined(foreign);
    if (code.length === 0) return examined([{ code: 'empty-code', message: 'the code is empty' }]);
    const layout = {
      data: found.data,
      kernels: [0],
      vgprs: new Map([[0, totalVgprs(target, counts.vgprs, counts.agprs)]]),
    };
    const isCounted = options.sgprs !== undefined && options.vgprs !== undefined;
    return examined([
      ...descriptorFindings(problems),
      ...foreign,
      ...flowFindings(
        target,
        found,
        mnemonicOf('endWave'),
        isCounted ? undefined : 'pass { sgprs, vgprs } to build it anyway',
      ),
      ...memoryFindings(launch, found.operations),
      ...registerFindings(launch, counts),
      ...(findsHazards ? hazards().hazardFindings(set, code, layout) : []),
    ]);
  }
}

/** An ID that the launch does not give would be `undefined`, and `emit` could not say why. */
function workgroupIds({ target, spec, setup }: Launch): readonly Sgpr<1>[] {
  const [x, yz] = hardwareOf(target).workgroupIdTtmps;
  const ids = Array.from({ length: dimensionsOf(spec) }, (_, axis) =>
    setup.workgroupId === undefined ? ttmp(axis === 0 ? x : yz) : s(setup.workgroupId + axis),
  );
  return new Proxy(ids, {
    get(list, key): unknown {
      if ((key !== '1' && key !== '2') || key in list) return Reflect.get(list, key);
      throw invalidKernel(
        spec.name,
        `workgroupId[${key}] needs dimensions: ${Number(key) + 1}, and it has ${list.length}`,
      );
    },
  });
}

/** Throws an `ObjectError` with the code `invalid-kernel`, as `build` does. */
export function defineKernel<Argument extends string = never, Hidden extends HiddenArgument = never>(
  set: InstructionSet,
  spec: KernelSpec<Argument, Hidden>,
): Kernel<Argument | Hidden> {
  checkSpec(set.target, spec);
  const launch = new Launch(set.target, { ...spec });
  const builder = new KernelBuilder(set, launch);
  return {
    name: spec.name,
    offsets: launch.offsets as Record<Argument | Hidden, number>,
    argumentsSize: launch.layout.size,
    argumentPointer: s.x2(launch.setup.userSgprs.get('kernarg_segment_ptr')!),
    workgroupId: workgroupIds(launch),
    check: (code, registers = {}) => builder.check(code, registers),
    build: (code, options = {}) => builder.build(code, options),
  };
}
