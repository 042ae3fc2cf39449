/* Loads the engine and a generation's tables from their own files, and all else only once it is needed. */

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { requireGeneration, requireSymbols } from '../../generated/command-generations';
import { compiledEngine, provideEngine } from '../engine/pool';
import { generations, type InstructionSet, instructionSetFor } from '../target/instruction-set';
import type { TargetChoice } from '../target/select';

/** This file is in the command's first chunk, which lies at the top of dist/. */
export const LAUNCHER: string = join(__dirname, 'amdgpu-mc.js');

const readPart = (name: string): Uint8Array<ArrayBuffer> => readFileSync(join(__dirname, 'engine', name));

export function readEngine(): WebAssembly.Module {
  if (!compiledEngine()) provideEngine(new WebAssembly.Module(readPart('engine.wasm')));
  return compiledEngine()!;
}

export function readInstructionSet(target: TargetChoice): InstructionSet {
  const name = target.processor.generation;
  readEngine();
  if (!generations.has(name)) {
    generations.set(name, {
      // The file is one JSON string without escapes.
      tables: readPart(`${name}.json`).subarray(1, -1),
      descriptions: () => requireGeneration[name]().generation,
      symbols: (features) => requireSymbols[name]().symbols(features),
    });
  }
  return instructionSetFor(target);
}
