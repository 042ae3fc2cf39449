/* `-list`, `-disassemble`, `-extract` and `-replace` on files that hold code objects. */

import { type Diagnostic, fileWarning } from '../../assembler/diagnostic';
import { targetsOf } from '../../container/open';
import { whyNoElf } from '../../container/tables';
import type { CodeObject, Container } from '../../container/types';
import { isElf } from '../../object/magic';
import { CommandError, refuse } from '../command-error';
import { withContainer } from './container-file';
import { listObjects } from './container-list';
import { convert, deliver } from '../convert';
import type { Flags } from '../flags';
import { checkExamining } from '../flags/object-flags';
import { inputName, type Outcome } from '../outcome';
import type * as Check from '../check-disassembly';
import type * as Link from '../link';

export const choose = (flags: Flags, container: Container): Promise<CodeObject[]> =>
  container.select({
    target: flags.processor,
    number: flags.object,
    // The disassembler says more about a kernel that the only object lacks.
    kernel: flags.disassemble && container.objects.length === 1 ? undefined : flags.kernel,
  });

function only(flags: Flags, objects: readonly CodeObject[]): CodeObject {
  if (objects.length === 1) return objects[0];
  const ways = [
    ...(objects.some(({ target }) => target !== objects[0].target) ? ['-mcpu=TARGET'] : []),
    ...(flags.kernel === undefined ? ['-kernel=NAME'] : []),
    `-object=NUMBER (${objects.length > 4 ? `such as ${objects[0].number}` : objects.map(({ number }) => number).join(', ')})`,
  ];
  const all = flags.replacements.length === 0 ? ', or write them all with -out-dir' : '';
  throw new CommandError(
    `${inputName(flags)}: there are ${objects.length} code objects, for ${targetsOf(objects)}; choose with ${ways.join(' or ')}${all}. -list shows them`,
  );
}

const nameOf = (flags: Flags, { kind }: Container, { number }: CodeObject): string =>
  kind === 'code object' ? inputName(flags) : `${inputName(flags)}(object ${number})`;

/** Bitcode has no instructions to check yet. */
const findingsIn = (flags: Flags, name: string, bytes: Uint8Array, kernel?: string): readonly Diagnostic[] =>
  isElf(bytes) ? (require('#cli/check-disassembly') as typeof Check).findingsInObject(flags, name, bytes, kernel) : [];

export async function convertObject(flags: Flags, container: Container, object: CodeObject): Promise<Outcome> {
  const bytes = await container.extract(object);
  const input = nameOf(flags, container, object);
  if (flags.extract) return { output: bytes, diagnostics: flags.hazards && findingsIn(flags, input, bytes) };
  if (!isElf(bytes)) refuse(`${input}: ${whyNoElf(bytes)}; -extract writes it as it is`);
  return convert({ ...flags, input, processor: undefined }, bytes);
}

async function findingsInAll(
  flags: Flags,
  container: Container,
  objects: readonly CodeObject[],
): Promise<Diagnostic[]> {
  const all: (readonly Diagnostic[])[] = [];
  for (const object of objects)
    all.push(findingsIn(flags, nameOf(flags, container, object), await container.extract(object), flags.kernel));
  return all.flat();
}

async function listAndCheck(flags: Flags, container: Container, objects: readonly CodeObject[]): Promise<Outcome> {
  const { output, diagnostics = [] } = await listObjects(flags, container, objects);
  const findings = flags.hazards ? await findingsInAll(flags, container, objects) : [];
  return { output, diagnostics: [...diagnostics, ...findings] };
}

async function replaceObjects(flags: Flags, container: Container): Promise<Outcome> {
  const { objects, printed, diagnostics = [] } = (require('#cli/link/index') as typeof Link).replacingObjects(flags);
  if (!objects) return { printed, diagnostics };
  const pairs: [CodeObject, Uint8Array][] = [];
  for (const [index, { bytes, target }] of objects.entries()) {
    const own = { ...flags, ...flags.replacements[index] };
    // Unless the flags choose, the new object's own target does.
    const isChosen = own.object !== undefined || own.processor !== undefined;
    pairs.push([only(own, await choose(isChosen ? own : { ...own, processor: target }, container)), bytes]);
  }
  const output = await container.replaceAll(pairs);
  const warnings = output.warnings.map((message) => fileWarning(inputName(flags), message));
  return { output, printed, diagnostics: [...diagnostics, ...warnings] };
}

/** One input to one output. Returns the diagnostics. */
export const convertContainer = (flags: Flags, piped?: Uint8Array): Promise<readonly Diagnostic[]> =>
  withContainer(flags, piped, async (container) => {
    if (flags.replacements.length > 0) return deliver(flags, await replaceObjects(flags, container));
    const objects = await choose(flags, container);
    if (flags.list) return deliver(flags, await listAndCheck(flags, container, objects));
    if (!flags.examines || flags.analysis || flags.extract)
      return deliver(flags, await convertObject(flags, container, only(flags, objects)));
    checkExamining(flags, inputName(flags));
    return deliver(flags, { diagnostics: await findingsInAll(flags, container, objects) });
  });
