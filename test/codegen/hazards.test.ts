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
  [{ family: 'v_(' }, '"v_(" is no regular expression'],
  [{ for: 'Load || Laod' }, '"Laod" is neither a class of effects nor a flag'],
  [{ for: 'Copies', writes: 'vdts' }, '"vdts" is neither an operand nor an implicit register'],
  [{ for: 'Nop', waitLayout: 'nothing' }, 'unknown layout "nothing"'],
])('the effect %j is refused', (rule, cause) => {
  expect(() => generateWith('effects', rule)).toThrow(cause);
});

test('a class of effects that is not declared is refused where it is named', () => {
  const { value, place } = loaded.definitions.instructions.get('s_nop')!;
  const instructions = new Map([['s_nop', { place, value: { ...value, effects: 'Nop Npo' } }]]);
  const changed = { ...loaded, definitions: { ...loaded.definitions, instructions } };
  expect(() => addEffects(new Map(), changed as Loaded, generations)).toThrow(
    '/instructions/s_nop/effects: "Npo" is no class of effects.json',
  );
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
