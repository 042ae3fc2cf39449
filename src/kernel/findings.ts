/* What keeps a kernel from running as it was meant. */

import { limitsOf } from '../capabilities/limits';
import { vgprsForWaves, wavesPerSimd } from '../capabilities/occupancy';
import type { Origin } from '../core/code-buffer';
import type { Operation } from '../flow/instruction-list';
import { type DescriptorProblem, totalVgprs } from '../object/descriptor';
import { hardwareOf } from '../target/hardware';
import type { TargetChoice } from '../target/select';
import type { Launch } from './launch';
import type { RegisterCounts } from './spec';
import type { Reachability } from '../flow/reachability';

/** With these, a kernel can never run. */
const FATAL = [
  'empty-code',
  'no-end',
  'other-instruction-set',
  'undecoded-word',
  'scratch-too-large',
  'invalid-descriptor',
] as const;

/** Those of one instruction that no wait cures. */
export const MISTAKES = [
  'unwritten-register',
  'argument-out-of-range',
  'broken-clause',
  'freed-register',
  'clobbered-scc',
  'divergent-barrier',
  'divergent-end',
  'lds-out-of-range',
] as const;

export const ALLOWABLE_CODES = [
  'runs-off-end',
  'other-generation',
  'other-wave-size',
  'lds-without-size',
  'scratch-without-size',
  'too-many-vgprs',
  'lds-with-tg-split',
  'over-budget',
  'missing-wait',
  'hazard',
  ...MISTAKES,
] as const;

export type FindingCode = (typeof FATAL | typeof ALLOWABLE_CODES)[number];

export interface KernelFinding {
  /** It is stable. The message may improve. */
  readonly code: FindingCode;
  readonly message: string;
  /** Of the instruction concerned, in bytes. */
  readonly offset?: number;
  /** In a program: the `file:line` of the generator that has emitted it, where that is known. The message has it too. */
  readonly line?: string;
}

export const isFatal = ({ code }: KernelFinding): boolean => (FATAL as readonly string[]).includes(code);

export function originFindings(target: TargetChoice, origins: readonly Origin[]): KernelFinding[] {
  const { processor, waveSize } = target;
  return origins.flatMap((origin): KernelFinding[] => {
    const message = `the code was emitted for ${origin.processor.name}, and this is ${processor.name}`;
    if (hardwareOf(origin).encodingFamily !== hardwareOf(target).encodingFamily)
      return [{ code: 'other-instruction-set', message: `${message}, which has another instruction set` }];
    if (origin.processor.generation !== processor.generation)
      return [{ code: 'other-generation', message: `${message}, where some of its bits may mean something else` }];
    if (origin.waveSize === waveSize) return [];
    return [
      {
        code: 'other-wave-size',
        message: `the code was emitted for wave${origin.waveSize}, and runs in wave${waveSize}`,
      },
    ];
  });
}

export const descriptorFindings = (problems: readonly DescriptorProblem[]): KernelFinding[] =>
  problems.map(({ message }) => ({ code: 'invalid-descriptor', message }));

/**
 * @param ending What every path must come to.
 * @param advice For a word that does not decode. Without it, such a word is taken for an instruction.
 */
export function flowFindings(
  { processor }: TargetChoice,
  { mayEnd, runsOff, undecoded }: Reachability,
  ending: string,
  advice: string | undefined,
): KernelFinding[] {
  const findings: KernelFinding[] = [];
  if (undecoded !== undefined && advice !== undefined) {
    const cause = `the word at offset ${undecoded} is no ${processor.name} instruction, so its registers cannot be counted`;
    const message = `${cause}; ${advice}`;
    findings.push({ code: 'undecoded-word', message, offset: undecoded });
  }
  if (!mayEnd && undecoded === undefined) {
    findings.push({ code: 'no-end', message: `no path through the code reaches ${ending}` });
  } else if (runsOff !== undefined) {
    const message = `a path runs off the end of the code, after the instruction at offset ${runsOff}`;
    findings.push({ code: 'runs-off-end', message, offset: runsOff });
  }
  return findings;
}

const usesLds = ({ effect }: Operation): boolean =>
  effect.uses.some(({ register, mode }) => register === 'lds' && mode !== 0);
const usesScratch = ({ effect }: Operation): boolean => effect.kinds.includes('scratch');

/** @param operations With an offset where they are in the kernel's own code. */
export function memoryFindings(
  launch: Launch,
  operations: ReadonlyMap<Operation, number | undefined>,
): KernelFinding[] {
  const { target } = launch;
  const { ldsSize = 0, dynamicLds = false, scratchSize = 0 } = launch.spec;
  const findings: KernelFinding[] = [];
  const lacks = (code: FindingCode, test: (operation: Operation) => boolean, cause: string): void => {
    const [operation, offset] = [...operations].find(([each]): boolean => test(each)) ?? [];
    const place = offset === undefined ? 'in a function that it calls' : `at offset ${offset}`;
    if (operation) findings.push({ code, message: `${operation.mnemonic} ${place} ${cause}`, offset });
  };
  if (ldsSize === 0 && !dynamicLds) {
    lacks('lds-without-size', usesLds, 'uses LDS, and the kernel has none: give it a size, or dynamicLds');
  } else if (launch.field('tg_split') === 1) {
    const message = 'with tg_split, the waves of a work-group may run on different compute units, and have no LDS';
    findings.push({ code: 'lds-with-tg-split', message });
  }
  if (scratchSize === 0 && launch.field('uses_dynamic_stack') === 0) {
    lacks('scratch-without-size', usesScratch, 'uses scratch memory, and scratchSize is 0');
  }
  const most = limitsOf(target).scratchSize;
  if (scratchSize > most) {
    const message = `scratchSize is ${scratchSize}, and ${target.processor.name} addresses ${most} bytes for each work-item in wave${target.waveSize}`;
    findings.push({ code: 'scratch-too-large', message });
  }
  return findings;
}

export function registerFindings(launch: Launch, { vgprs, agprs }: Required<RegisterCounts>): KernelFinding[] {
  const { placed, maxWorkgroupSize } = launch;
  const total = totalVgprs(placed, vgprs, agprs);
  const most = vgprsForWaves(placed, wavesPerSimd(placed, maxWorkgroupSize));
  if (total <= most) return [];
  const message = `the code takes ${total} vector registers, and a work-group of ${maxWorkgroupSize} fits only with ${most}`;
  return [{ code: 'too-many-vgprs', message }];
}
