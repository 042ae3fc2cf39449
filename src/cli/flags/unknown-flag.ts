/* Words the error for a flag that there is not. */

import { nearest } from '../../target/suggest';

const PREPROCESSOR = 'there is no C preprocessor: run cpp first';
/** What people bring from a compiler's command line. */
const COMPILER_FLAGS: readonly (readonly [RegExp, string])[] = [
  [/^D/, `-defsym=NAME=VALUE sets a symbol, and ${PREPROCESSOR}`],
  [/^(?:E|U.*|include|isystem)$/, PREPROCESSOR],
  [/^M(?:|M|MD|[FTQ].+|Q)$/, '-MD writes a dependency file, with -MF FILE, -MT TARGET and -MP'],
  [/^c$/, '-filetype=obj writes an object'],
  [/^S$/, '-filetype=asm writes a listing'],
  [/^shared$/, '-filetype=hsaco links'],
  [/^x(?:assembler.*)?$/, 'the input is assembly source, unless -disassemble is given'],
  [/^O.?$/, 'instructions are encoded as they are written; -o names the output'],
  [/^(?:march|offload-arch)$/, '-mcpu names the processor'],
  [/^target$/, '-triple names the system'],
  [/^Werror$/, '-fatal-warnings makes errors of warnings'],
];

/** Any short name is within two edits of any other, so a third of the letters at most may differ. */
function nearestFlag(name: string, known: readonly string[]): string | undefined {
  const otherCase = known.find((each) => each.toLowerCase() === name.toLowerCase());
  return otherCase ?? nearest(name, known, Math.min(2, Math.floor(name.length / 3)))[0];
}

export function unknownFlag(name: string, known: readonly string[]): string {
  const near = nearestFlag(name, known);
  const advice = COMPILER_FLAGS.find(([pattern]) => pattern.test(name))?.[1];
  return `Unknown command line argument '-${name}'; ${advice ?? (near ? `did you mean -${near}?` : '-help lists the flags')}`;
}
