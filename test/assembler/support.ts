import { readFileSync } from 'node:fs';
import { assemble } from '../../src/assembler/assemble';
import type { AssembleOptions, Source } from '../../src/assembler/options';
import { instructionSetFor } from '../../src/target/instruction-set';
import { loadInstructionSet } from '../../src/target/load';
import { selectTarget } from '../../src/target/select';

export const loadTargets = (...ids: string[]) => Promise.all(ids.map((id) => loadInstructionSet(selectTarget(id))));

/** Assembles for a target that has been loaded. */
export const run = (source: Source, options: AssembleOptions = {}, id = 'gfx900') =>
  assemble(instructionSetFor(selectTarget(id))!, source, { fileName: 'a.s', ...options });

export const hex = (bytes: Uint8Array) => Buffer.from(bytes).toString('hex');

export const messages = (source: Source, options?: AssembleOptions, id?: string) =>
  run(source, options, id).diagnostics.map((each) => `${each.line}:${each.column} ${each.severity}: ${each.message}`);

/** The output of a source that must have no diagnostic, unless about where its kernels lie. */
export function output(source: Source, options: AssembleOptions = { output: 'bin' }, id?: string) {
  const { bytes, diagnostics } = run(source, options, id);
  expect(diagnostics.filter(({ message }) => !/is not (aligned to \d+ bytes|global)/.test(message))).toEqual([]);
  return bytes;
}

/** The cases of language.txt, each with what llvm-mc 22 makes of it for gfx900: its `.text`, or its first error. */
export const LANGUAGE_CASES = [
  ...readFileSync(`${__dirname}/language.txt`, 'utf8').matchAll(/^=== (.*)\n([^]*?)^--- (text|error) ?(.*)$/gm),
].map(([, name, source, verdict, answer]) => ({ name, source, valid: verdict === 'text', answer }));

export const KERNEL = LANGUAGE_CASES.find(({ name }) => name === 'a kernel')!.source;
