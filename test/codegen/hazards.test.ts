import { join } from 'node:path';
import { addEffects } from '../../codegen/effects/files';
import { resolveAll } from '../../codegen/generate';
import { load, type Loaded } from '../../codegen/load';
import { root } from './support';

const loaded = load(join(root, 'defs'));
const generations = resolveAll(loaded.definitions, ['gfx6']);

/** Generates with one more item at the start of a file's list of its own name. */
function generateWith(file: 'effects' | 'hazards', item: object): void {
  const { value, place } = loaded.behaviour[file] as any;
  const behaviour = { ...loaded.behaviour, [file]: { place, value: { ...value, [file]: [item, ...value[file]] } } };
  addEffects(new Map(), { ...loaded, behaviour } as Loaded, generations);
}

test.each([
  [{ is: 'vlau' }, 'unknown kind "vlau"'],
  [{ mnemonic: 'v_(' }, '"v_(" is no regular expression'],
  [{ mnemonic: 'v_mov_b32', writes: 'vdts' }, '"vdts" is neither an operand nor an implicit register'],
  [{ mnemonic: 's_nop', waitLayout: 'nothing' }, 'unknown layout "nothing"'],
])('the effect %j is refused', (rule, cause) => {
  expect(() => generateWith('effects', rule)).toThrow(cause);
});

test.each([
  [{ distance: 1, producer: { is: 'vlau' } }, 'unknown kind "vlau"'],
  [{ distance: 1, consumer: { reads: 'w' } }, 'unknown register or file "w"'],
  [{ distance: 1, consumer: { reads: 'v', role: 'lnae' } }, 'unknown role "lnae"'],
  [{ distance: 500 }, 'a distance of 500 is more than 127'],
  [{}, 'needs a "counter" or a "remedy"'],
  [{ distance: 1, counts: 'valu' }, 'needs a "counter" or a "remedy"'],
  [{ distance: 1, counts: 'valu', remedy: 's_nop 0' }, '"s_nop 0" is not what "counts"'],
  [{ remedy: 's_nothing' }, '"s_nothing" is no instruction'],
  [{ counter: 'xcnt' }, 'example needs an instruction that waits for xcnt'],
])('the hazard %j is refused', (change, cause) => {
  const hazard = { name: 'example', producer: { writes: 'v' }, consumer: { reads: 'v' }, ...change };
  expect(() => generateWith('hazards', hazard)).toThrow(cause);
});
