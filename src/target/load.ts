/* Loads the engine and a generation out of JavaScript modules, which works in a browser too. */

import { importTables } from '../../generated/engine-generations';
import { importGeneration } from '../../generated/generations';
import { utf8Encoder } from '../core/utf8';
import { compiledEngine, provideEngine } from '../engine/pool';
import { generations, type InstructionSet, instructionSetFor } from './instruction-set';
import type { TargetChoice } from './select';

export function bytesOf({ base64 }: { base64: string }): Uint8Array<ArrayBuffer> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

export async function loadInstructionSet(target: TargetChoice): Promise<InstructionSet> {
  const name = target.processor.generation;
  if (!compiledEngine())
    provideEngine(new WebAssembly.Module(bytesOf(await import('../../generated/engine/engine.js'))));
  if (!generations.has(name)) {
    const [tables, { generation }] = await Promise.all([importTables[name](), importGeneration[name]()]);
    generations.set(name, {
      tables: utf8Encoder().encode(tables.default),
      descriptions: () => generation,
      symbols: generation.symbols,
    });
  }
  return instructionSetFor(target);
}
