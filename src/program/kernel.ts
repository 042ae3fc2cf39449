/* Writes one kernel. */

import { special } from '../../generated/registers';
import { occupancy } from '../capabilities/occupancy';
import { show } from '../core/errors';
import { extended } from '../core/extended';
import { onDemand } from '../core/on-demand';
import { registerUse } from '../flow/register-use';
import { remedyOf } from '../hazards/check/remedies';
import { invalidKernel, layOutArguments } from '../kernel/arguments';
import { kernelDefinitions, type Definition } from '../kernel/code-object';
import { descriptorFindings, type KernelFinding, memoryFindings, registerFindings } from '../kernel/findings';
import { Launch } from '../kernel/launch';
import { preloadEntrySize, withPreloadEntry } from '../kernel/preload-entry';
import { checkSpec, type KernelSpec, type Rules, specRules } from '../kernel/spec';
import { descriptorFields } from '../object/descriptor-fields';
import { hardwareOf } from '../target/hardware';
import type { TargetChoice } from '../target/select';
import { commonMembers, type Members } from './body';
import { budgetFindings, kernelBudget } from './budget';
import { type Callees, holdCallees } from './calls';
import { finish, refuseUnlessAllowed, withLines } from './finish';
import type { TracingBuffer } from './generator-lines';
import { INPUT_FIELDS, Inputs } from './inputs';
import { LdsLayout } from './lds';
import type { Listed } from './listing';
import { lineFinder } from './replay';
import { Scratch, scratchFields } from './scratch';
import type { KernelBody, ProgramKernel, ProgramKernelSpec } from './types';
import { type Context, Writer } from './writer';

const WORD = 4;
const MODE_REGISTER = 1;

function rulesFor(target: TargetChoice, { args }: ProgramKernelSpec): Rules {
  const shared = Object.entries(specRules(target)).filter(
    ([key]) => !['ldsSize', 'dynamicLds', 'codeObjectVersion'].includes(key),
  );
  return extended(Object.fromEntries(shared), {
    preloadArgs: [0, Object.keys(args ?? {}).length] as const,
    inputs: undefined,
    calls: undefined,
    budget: undefined,
    occupancy: [1, hardwareOf(target).maxWaves] as const,
  });
}

/** The largest value of a field, which is 0 where the processor lacks it. */
function largest(target: TargetChoice, field: string): number {
  const { refusal, maximum } = descriptorFields(target).get(`.amdhsa_${field}`)!;
  return refusal ? 0 : maximum;
}

function launchSpec({ set: { target }, options }: Context, spec: ProgramKernelSpec): KernelSpec {
  const { name, inputs = [], preloadArgs = 0, scratchSize } = spec;
  if (!Array.isArray(inputs) || inputs.some((input): boolean => !Object.hasOwn(INPUT_FIELDS, input)))
    throw invalidKernel(
      name,
      `inputs is ${show(inputs)}; allowed is a list out of ${Object.keys(INPUT_FIELDS).join(', ')}`,
    );
  const descriptor = scratchSize ? scratchFields(hardwareOf(target)) : {};
  for (const input of inputs) descriptor[`user_sgpr_${INPUT_FIELDS[input]}`] = 1;
  if (preloadArgs > 0 && largest(target, 'user_sgpr_kernarg_preload_length') > 0) {
    const { offset, size } = layOutArguments(spec).list[preloadArgs - 1];
    descriptor.user_sgpr_kernarg_preload_length = Math.ceil((offset + size) / WORD);
  }
  return extended(spec, {
    codeObjectVersion: options.codeObjectVersion,
    descriptor: extended(descriptor, spec.descriptor ?? {}),
  });
}

function emitPrologue(writer: Writer): void {
  const { code, emit, hardware, context } = writer;
  // The launch fills none of the SGPRs that these write, and the code is free to use them afterwards.
  for (const hazard of hardware.entryRemedies) writer.emitLines(remedyOf(context.set, hazard));
  writer.bodyStart = code.end;
  for (const offset of hardware.modeBitsAtEntry) emit.sSetregImm32B32(code, { id: MODE_REGISTER, offset, size: 1 }, 1);
  if (hardware.ldsLimitIsM0) emit.sMovB32(code, special.m0, -1);
}

function membersOf(writer: Writer, launch: Launch, callees: Callees, lds: LdsLayout): Members<KernelBody> {
  const inputs = new Inputs(writer, launch);
  const scratch = writer.history.emitAs('the prologue', () => {
    emitPrologue(writer);
    return new Scratch(writer, launch);
  });
  holdCallees(writer, callees);
  return Object.assign(
    commonMembers(writer, callees),
    {
      offsets: launch.offsets,
      input: (name: string) => inputs.pair(name),
      releaseInputs: () => inputs.release(),
      lds: (name: string, size: number, alignment?: number) => lds.add(name, size, alignment),
      dynamicLds: (alignment?: number) => lds.dynamic(alignment),
    },
    writer.helpers({
      loadArguments: (...names: string[]) => inputs.loadArguments(names),
      loadDispatch: (...names: string[]) => inputs.loadDispatch(names),
      workgroupId: (axis: unknown) => inputs.workgroupId(axis),
      workitemId: (axis: unknown) => inputs.workitemId(axis),
      globalId: (axis: unknown) => inputs.globalId(axis),
      loadScratch: (data: unknown, offset: unknown) => scratch.access('Load', data, offset),
      storeScratch: (offset: unknown, data: unknown) => scratch.access('Store', data, offset),
    }),
  );
}

/** The launch, with what is known only once the code is written. */
function finalLaunch({ target, spec }: Launch, lds: LdsLayout, codeSize: number): Launch {
  const lines = Math.min(
    Math.ceil(codeSize / hardwareOf(target).instructionCacheLine),
    largest(target, 'inst_pref_size'),
  );
  const descriptor = lines > 0 ? { inst_pref_size: lines, ...spec.descriptor } : spec.descriptor;
  return new Launch(target, extended(spec, { ldsSize: lds.size, dynamicLds: lds.isDynamic, descriptor }));
}

function occupancyFindings(reached: number, wanted: number | undefined, resources: object): KernelFinding[] {
  if (wanted === undefined || reached >= wanted) return [];
  return [{ code: 'over-budget', message: `the occupancy is ${reached} and not ${wanted}, with ${show(resources)}` }];
}

export function writeKernel(
  context: Context,
  subject: string,
  spec: ProgramKernelSpec,
  callees: Callees,
  sharedLds: LdsLayout,
  write: (body: Members<KernelBody>) => void,
): { handle: ProgramKernel; definitions: Definition[]; metadata: object; listed: Listed } {
  const { set } = context;
  const { name, budget } = spec;
  checkSpec(set.target, spec, rulesFor(set.target, spec));
  const start = new Launch(set.target, launchSpec(context, spec));
  const limits = kernelBudget(start, subject, budget, spec.occupancy);
  const { ldsSize } = hardwareOf(set.target);
  const [shared, lds] = [new LdsLayout(subject, ldsSize, sharedLds), new LdsLayout(subject, ldsSize, sharedLds)];
  const draft = (traced?: TracingBuffer): Writer => {
    const own = new Writer(context, subject, limits, traced);
    // With too many user SGPRs, the registers that the code is about to be given would be wrong.
    refuseUnlessAllowed(own, descriptorFindings(start.descriptor(start.countsFor()).problems));
    own.run(write, membersOf(own, start, callees, traced ? new LdsLayout(subject, ldsSize, shared) : lds));
    return own;
  };
  const writer = draft();
  const lines = onDemand(() => lineFinder(writer, draft));

  const entrySize = preloadEntrySize(start);
  const kernel = { field: (field: string): number => start.field(field), argumentsSize: start.layout.segmentSize };
  const surroundings = { kernel, ldsSize: lds.isDynamic ? undefined : lds.size };
  const { alignment, references, fixed, ...finished } = finish(writer, name, callees, surroundings, entrySize);
  const bytes = entrySize > 0 ? withPreloadEntry(set, start, finished.bytes) : finished.bytes;
  const launch = finalLaunch(start, lds, bytes.length);
  const counts = launch.countsFor(finished.counts);
  // The entry sequence's SGPRs count for no budget, as every wave there gets all of them.
  const entry = registerUse(set, fixed.original.bytes.subarray(0, writer.bodyStart));
  const named = launch.countsFor(counts, { sgprs: entry.s + 1 });
  const descriptor = launch.descriptor(named);
  const resources = {
    sgprs: counts.sgprs + launch.extraSgprs,
    vgprs: counts.vgprs,
    agprs: counts.agprs,
    ldsSize: lds.size,
    workgroupSize: launch.maxWorkgroupSize,
  };
  const reached = occupancy(launch.placed, resources);
  const found = [
    ...descriptorFindings(descriptor.problems),
    ...finished.findings,
    ...memoryFindings(launch, finished.operations),
    ...registerFindings(launch, counts),
    ...budgetFindings(counts, budget),
    ...occupancyFindings(reached, spec.occupancy, resources),
  ];
  const findings = withLines(writer, fixed, found, lines);
  refuseUnlessAllowed(writer, findings);
  const { offsets, layout } = launch;
  return {
    handle: { name, ...counts, findings, offsets, argumentsSize: layout.size, ldsSize: lds.size, occupancy: reached },
    definitions: kernelDefinitions({ name, bytes, alignment, references }, descriptor.bytes),
    metadata: launch.metadata(named),
    listed: { name, writer, fixed, lines, preamble: bytes.subarray(0, entrySize) },
  };
}
