/** `.amdgcn_target`, which settles what the flags leave open and must agree with the rest. */
import { EncodeError } from '../../core/errors';
import { SourceError } from '../../engine/source-error';
import { systemNamed, targetId } from '../../object/header';
import { scanStringText } from '../../syntax/literals';
import { lineEnd } from '../../syntax/scanner';
import { instructionSetFor } from '../../target/instruction-set';
import { selectTarget, type TargetChoice } from '../../target/select';
import type { Assembler } from '../assembler';

const TARGET = /^amdgcn-\w*-(\w*)-\w*-([^+:]+(?::.*)?)$/;
/** No directive sets the wave size, so a disassembly has it in a comment after the target. */
const ATTRIBUTES_COMMENT = /^; -mattr=([+-][\w-]+(?:,[+-][\w-]+)*)\s*$/;
const SETTINGS = ['xnack', 'sramecc'] as const;

function select(id: string, attributes: readonly string[], at: number): TargetChoice {
  try {
    return selectTarget(id, attributes);
  } catch (error) {
    throw error instanceof EncodeError ? new SourceError(at, error.message) : error;
  }
}

/** The target with the comment's attributes, except where the user has chosen otherwise. */
function withAttributes({ target, job }: Assembler, wanted: readonly string[], at: number): TargetChoice {
  const usual = selectTarget(target.processor.name).features;
  const chosen = [
    ...[...target.features].filter((feature) => !usual.has(feature)).map((feature) => `+${feature}`),
    ...[...usual].filter((feature) => !target.features.has(feature)).map((feature) => `-${feature}`),
    ...job.attributes,
  ];
  const topicOf = (attribute: string): string => attribute.replace(/^[+-]|(?<=wavefrontsize)\d+/g, '');
  const open = wanted.filter((attribute) => !chosen.some((each) => topicOf(each) === topicOf(attribute)));
  return select(targetId(target), [...open, ...chosen], at);
}

/** Returns whether assembly goes on, which it does not where the source is only searched for its target. */
export function settleTarget(assembler: Assembler, written: string, at: number, mismatch: string): boolean {
  const { job } = assembler;
  const parts = TARGET.exec(written);
  if (!parts) {
    const old = /^[^:]*\+/.test(written) ? '; +xnack and +sram-ecc are the spelling of code object v3' : '';
    throw new SourceError(at, `a target has the form "amdgcn-amd-amdhsa--gfx90a:sramecc+:xnack-"${old}`);
  }

  const system = systemNamed(parts[1]);
  const declared = select(parts[2], [], at);
  if (!job.set) {
    assembler.declaredProcessor = declared.processor.name;
    assembler.engine.exports.stop();
    return false;
  }
  const target = { ...assembler.target };
  for (const setting of SETTINGS) if (target[setting] === 'any') target[setting] = declared[setting];
  const agrees = SETTINGS.every((setting) => declared[setting] === 'any' || declared[setting] === target[setting]);
  if (!agrees || declared.processor !== target.processor || system !== (job.options.system ?? system)) {
    const triple = `amdgcn-amd-${assembler.system === 'none' ? 'unknown' : assembler.system}`;
    const specified = `the specified target id ${triple}--${targetId(assembler.target)}`;
    throw new SourceError(at, `${mismatch}${written} does not match ${specified}`);
  }
  assembler.system = system;
  // Equal targets share one object, and so what has been worked out for it.
  assembler.target = instructionSetFor(target).target;
  return true;
}

export function declareTarget(assembler: Assembler): void {
  const { scanner } = assembler;
  const at = scanner.tokenStart();
  const written = scanStringText(scanner);
  scanner.expectEndOfStatement();
  if (!settleTarget(assembler, written, at, ".amdgcn_target directive's target id ")) return;
  const comment = ATTRIBUTES_COMMENT.exec(scanner.text(scanner.at, lineEnd(scanner.bytes, scanner.at)));
  if (comment) {
    assembler.target = withAttributes(assembler, comment[1].split(','), scanner.at);
    assembler.set = instructionSetFor(assembler.target);
  }
  assembler.list(`.amdgcn_target "${written}"${comment ? ` ${comment[0].trimEnd()}` : ''}`);
}
