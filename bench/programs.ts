/** Writes the programs that are timed: straight-line typed calls, as a kernel generator has them. */
import { join } from 'node:path';
import { CodeBuffer, type Target } from '../src';
import { explain } from '../src/inspect';
import { type Settings, write } from './harness';

/** What is added to each register number and offset, in turn. A multiple of 8 keeps alignment and register banks. */
const SHIFTS = [0, 24, 8, 40, 16, 32];
const CALLS_PER_FUNCTION = 20;

function bytesOf(target: Target, line: string): Uint8Array {
  const { ok, bytes, diagnostics } = target.assemble(line, { output: 'bin' });
  if (!ok) throw new Error(`${line}: ${diagnostics[0].message}`);
  return bytes;
}

/** A line's typed call, with operands that depend on `shift`. */
export function varyingCall(target: Target, line: string): string {
  return explain(target, bytesOf(target, line))[0]
    .call!.replace(
      /\b([vas](?:\.x\d+)?)\((\d+)\)/g,
      (_, file: string, first: string) => `${file}(${Number(first) % 56} + shift)`,
    )
    .replace(/offset: (\d+)/, 'offset: $1 + shift');
}

/** The call's bytes for each shift. It throws where a shift makes the call illegal. */
export function variantsOf(target: Target, call: string): Uint8Array[] {
  const perform = new Function('api', 'code', 'shift', `with (api) ${call}`);
  return SHIFTS.map((shift) => {
    const code = new CodeBuffer();
    perform(target, code, shift);
    return code.bytes();
  });
}

export function writeProgram(
  settings: Settings,
  name: string,
  head: string,
  statements: readonly string[],
  shifts: readonly number[] = SHIFTS,
): string {
  const parts: string[] = [];
  for (let first = 0; first < statements.length; first += CALLS_PER_FUNCTION) {
    const body = statements.slice(first, first + CALLS_PER_FUNCTION).map((statement) => `  ${statement};\n`);
    parts.push(`function part${parts.length}(code, shift) {\n${body.join('')}}\n`);
  }
  const run = `(code, shift) => { ${parts.map((_, index) => `part${index}(code, shift);`).join(' ')} }`;
  const exported = `module.exports = { calls: ${statements.length}, shifts: [${shifts}], run: ${run} };\n`;
  return write(settings, `${name}.js`, [head, ...parts, exported].join('\n'));
}

function imports({ dist }: Settings, target: Target, calls: readonly string[]): string {
  const names = new Set(calls.join().match(/(?<![.\w])\w+\b(?!:)/g));
  const entry = JSON.stringify(join(dist, 'entries', `${target.processor}.js`));
  return `const { ${[...names].filter((name) => name in target).join(', ')} } = require(${entry});\n`;
}

export const emitProgram = (settings: Settings, target: Target, calls: readonly string[]): string =>
  writeProgram(settings, 'emit', imports(settings, target, calls), calls);

/** The objects that the calls pass are made once, so that whatever is allocated is the library's. */
export function allocationFreeProgram(settings: Settings, target: Target, calls: readonly string[]): string {
  const objects: string[] = [];
  const hoisted = calls.map((call) =>
    call.replace(/\{.*\}/, (object) => `object${objects.push(object.replace(' + shift', '')) - 1}`),
  );
  const declarations = objects.map((object, index) => `const object${index} = ${object};\n`).join('');
  return writeProgram(settings, 'heap', imports(settings, target, calls) + declarations, hoisted);
}

export function encodeProgram(settings: Settings, target: Target, calls: readonly string[]): string {
  const stores = calls.map((call, index) => `code[${index}] = ${call.replace(/^emit(\.\w+)\(code,? ?/, 'encode$1(')}`);
  return writeProgram(settings, 'encode', imports(settings, target, stores), stores);
}
