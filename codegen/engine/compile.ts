/* Compiles `engine/` to WebAssembly, with the constants that it shares with the library and the layout of its records. */

import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { LIMITS } from '../../src/assembler/limits';
import { LIT, LIT64 } from '../../src/core/constant';
import * as constantBits from '../../src/core/constant-bits';
import * as operandBits from '../../src/core/operand-bits';
import { FILE_SIZES, TUPLE_WIDTHS } from '../../src/core/register';
import { BEHAVIOUR_END, ExpressionFunction } from '../../src/engine/protocol';
import { RELOCATION_SPECIFIERS } from '../../src/object/model';
import type { Files } from '../output';
import { render } from '../render';
import { exportsOf } from './interface';
import { recordsIn } from './records';

const ROOT = path.join(__dirname, '../..');
const CONSTANTS = 'constants.ts';
/** The files whose records the host reads. */
const SHARED = [
  'base/tables',
  'base/behaviour',
  'flow/instruction-list',
  'hazards/remedies',
  'base/statement',
  'syntax/names',
  'syntax/symbols',
  'syntax/plain-symbols',
  'base/buffer',
  'base/assembly',
  'base/faults',
  'base/sections',
  'syntax/input',
  'syntax/labels',
  'expressions/terms',
  'expressions/evaluator',
  'output/edits',
  'output/fixups',
  'output/fragments',
  'output/places',
  'output/warnings',
  'print/code',
];
/** With any value the functions keep their names, and only with `profile` are they optimised too. */
const DEBUG = process.env.ENGINE_DEBUG;
const OPTIONS = [
  ...(DEBUG ? ['--debug'] : []),
  ...(!DEBUG || DEBUG === 'profile' ? ['-O3'] : []),
  '--noAssert',
  '--runtime',
  'stub',
  '--use',
  'abort=',
  '--enable',
  'simd',
  '--memoryBase',
  String(BEHAVIOUR_END),
];

/** Its own declarations would bring AssemblyScript's globals into every file, so it is named out of tsc's sight. */
const COMPILER: string = 'assemblyscript/asc';

interface Compiler {
  main(
    words: readonly string[],
    files: { readFile(name: string, folder: string): string | null; writeFile(name: string, bytes: Uint8Array): void },
  ): Promise<{ error: Error | null; stderr: object }>;
}

const upperSnakeCase = (name: string): string => name.replace(/(?<=[a-z])(?=[A-Z])/g, '_').toUpperCase();

function constantsView(): object {
  const groups = {
    '': { ...operandBits, ...constantBits, LIT, LIT64 },
    TRAIT_: operandBits.TRAITS,
    FILE_SIZE_: FILE_SIZES,
    TUPLE_: { widthBits: TUPLE_WIDTHS.reduce((bits, width): number => bits | (1 << (width - 1)), 0) },
    LIMIT_: LIMITS,
  };
  const constants = Object.entries(groups).flatMap(([prefix, group]) =>
    Object.entries(group)
      .filter(([, value]): boolean => typeof value === 'number')
      .map(([name, value]) => ({ name: prefix + upperSnakeCase(name), value })),
  );
  const lists = {
    SPECIFIERS: [...RELOCATION_SPECIFIERS.keys()],
    FUNCTION_NAMES: Object.values(ExpressionFunction).filter((each): boolean => typeof each === 'string'),
  };
  return { constants, lists };
}

/** TypeScript's tools refuse a decorator on a function, so the engine has it in a comment. */
const withDecorators = (source: string): string => source.replace(/\/\/ (?=@inline$)/gm, '');

async function compile(constants: string): Promise<Uint8Array> {
  const asc = (await import(COMPILER)) as Compiler;
  let binary: Uint8Array | undefined;
  const { error, stderr } = await asc.main(['engine/index.ts', '--baseDir', ROOT, '-o', 'engine.wasm', ...OPTIONS], {
    readFile: (name, folder): string | null => {
      if (name === `generated/engine/${CONSTANTS}`) return constants;
      return existsSync(path.join(folder, name)) ? withDecorators(readFileSync(path.join(folder, name), 'utf8')) : null;
    },
    writeFile: (_, contents): void => void (binary = contents),
  });
  if (error) throw new Error(`the engine does not compile:\n${stderr.toString()}`);
  return binary!;
}

/** By path below `generated/engine/`. They do not depend on the definitions. */
export async function engineFiles(): Promise<Files> {
  const constants = render('engine-constants', constantsView());
  const records = recordsIn(...SHARED.map((name) => path.join(ROOT, 'engine', `${name}.ts`)));
  const binary = await compile(constants);
  return new Map<string, string | Uint8Array>([
    [CONSTANTS, constants],
    ['layout.ts', render('engine-layout', { records })],
    ['exports.ts', render('engine-exports', { members: exportsOf(path.join(ROOT, 'engine/index.ts')) })],
    // The command reads the bytes themselves. The library cannot read files.
    ['engine.wasm', binary],
    ['engine.ts', render('binary', { text: Buffer.from(binary).toString('base64') })],
  ]);
}
