/** The instructions of a shipped kernel as typed calls: warm beside LLVM's encoder, and on their first run. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { bestTime, command, type Result, run, type Settings, write } from './harness';
import { writeProgram } from './programs';
import { besideLlvm } from './typed-calls';

const CALLS = 2000;
const FIRST_RUNS = 15;

/** Its clock starts after V8 has scanned the program, and before the package is imported. */
const timedOnce = (program: string): string => `const started = performance.now();
${program}
module.exports.run(new CodeBuffer(), 0);
console.log(performance.now() - started);`;

/** The warm result, and that of the first run. */
export function shippedCalls(settings: Settings, object: string): Omit<Result, 'work'>[] {
  const text = run(command(settings, '-disassemble', '-filetype=ts', object));
  const [, names, processor] = /^import (\{[^}]*\}) from 'amdgpu-encoder\/(\w+)'/m.exec(text)!;
  const head = `const ${names.replaceAll('type ', '')} = require(${JSON.stringify(join(settings.dist, 'entries', processor))});\n`;
  // LLVM's encoder has no labels.
  const calls = text.match(/(?<=^ {2})emit\..*\)(?=;)/gm)!.filter((call) => !/\bat[A-Z\d]/.test(call));
  const program = writeProgram(settings, 'shipped', head, calls.slice(0, CALLS), [0]);
  const [once, empty] = [
    write(settings, 'once.js', timedOnce(readFileSync(program, 'utf8'))),
    write(settings, 'empty.js', ''),
  ];
  let [ours, theirs] = [Infinity, Infinity];
  for (let turn = 0; turn < FIRST_RUNS; turn++) {
    ours = Math.min(ours, Number(run([process.execPath, once])));
    theirs = Math.min(
      theirs,
      bestTime(1, () => run([process.execPath, empty])),
    );
  }
  return [
    besideLlvm(settings, processor, 'emit', program, 1),
    { ours, unit: 'ms', peer: 'empty Node', theirs, isCost: true },
  ];
}
