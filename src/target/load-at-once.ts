/* Loads the engine and a generation without waiting, for `link`. It reads more than `load.ts` does. */

import * as engine from '../../generated/engine/engine';
import { partsAtOnce } from '../../generated/generations-at-once';
import { utf8Encoder } from '../core/utf8';
import { compiledEngine, provideEngine } from '../engine/pool';
import { generations } from './instruction-set';
import { bytesOf } from './load';

export function loadGeneration(name: string): void {
  if (!compiledEngine()) provideEngine(new WebAssembly.Module(bytesOf(engine)));
  const { tables, describe } = partsAtOnce[name];
  generations.set(name, {
    tables: utf8Encoder().encode(tables),
    descriptions: () => describe().generation,
    symbols: (features) => describe().generation.symbols(features),
  });
}
