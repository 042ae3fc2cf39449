import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { generate } from '../../codegen/generate';
import { definitionFiles, load } from '../../codegen/load';
import { folderOf, migrate, releasedFiles, RELEASES } from '../../codegen/migrate/folder';
import { type Json, merge } from '../../codegen/migrate/merge';
import { libraryFrom, root, writeFiles } from './support';

const scratch = mkdtempSync(join(tmpdir(), 'amdgpu-version-1-'));
afterAll(() => rmSync(scratch, { recursive: true }));

const textsOf = (folder: string) =>
  definitionFiles(folder).map((name) => [name, readFileSync(join(folder, name), 'utf8')] as const);
const current = folderOf(textsOf(join(root, 'defs')));
const released = (release: string) => folderOf(Object.entries(releasedFiles(release))) as Map<string, any>;

function migrated(own: Map<string, any>) {
  const conflicts: string[] = [];
  const files = migrate(own, current, ({ file, path }) => conflicts.push(file + path)) as Map<string, any>;
  return { files, conflicts };
}

const run = (...words: string[]) =>
  spawnSync(process.execPath, [require.resolve('ts-node/dist/bin'), '-T', 'codegen/migrate/main.ts', ...words], {
    cwd: root,
    encoding: 'utf8',
  });

describe.each(RELEASES)('the files of %s', (release) => {
  test("become today's", () => {
    expect(migrated(released(release))).toEqual({ files: current, conflicts: [] });
  });

  test('keep an opcode, a processor and a file of their author', async () => {
    const own = released(release);
    own.get('instructions/ds.json').instructions.ds_example_b64 = { class: 'DS<0, 2>', gfx6: 190 };
    own.set('mine.json', {
      version: 1,
      processors: { gfx699: { like: 'gfx600', version: '6.9.9', elfMachine: '0x7f' } },
    });
    delete own.get('processors.json').processors.gfx1251;
    const folder = join(scratch, release);
    const before = [...own].map(([name, file]): [string, string] => [name, `\ufeff${JSON.stringify(file)}\r\n`]);
    writeFiles(folder, before);
    expect(() => load(folder)).toThrow('/version: is that of an earlier release: `npm run migrate');

    expect(run(folder).status).toBe(0);
    expect(Object.fromEntries(textsOf(`${folder}.version-1`))).toEqual(Object.fromEntries(before));
    const library = libraryFrom(join(scratch, `library-${release}`), generate(load(folder), ['gfx6']));
    const { assemble } = await library.loadTarget('gfx699');
    const { bytes } = assemble('ds_example_b64 v1, v[2:3] offset:16', { output: 'bin' });
    expect(Buffer.from(bytes).toString('hex')).toBe('1000f8da01020000');
    expect(run(folder).stdout).toContain('has no file of an earlier version');
  }, 120_000);
});

test('an added hazard stays, beside the new ones, and a removed one stays away', () => {
  const own = released('1903253');
  const added = { name: 'mine', producer: { is: 'valu' }, consumer: { is: 'salu' }, distance: 1 };
  const { hazards } = own.get('hazards.json');
  const removed = hazards.findIndex(({ name }: any) => name === 'vcc-div-fmas');
  hazards.splice(removed, 1, added);
  const namesOf = (files: Map<string, any>) => files.get('hazards.json').hazards.map(({ name }: any) => name);
  const wanted = [...namesOf(current as any).filter((name: string) => name !== 'vcc-div-fmas'), 'mine'];
  expect(namesOf(migrated(own).files).sort()).toEqual(wanted.sort());
});

test("the author's values get the keys of version 2", () => {
  const own = released('1903253');
  own.get('hazards.json').idle = 's_sleep';
  own.get('effects.json').effects.push({ mnemonic: 's_sleep', idles: 'simm16' });
  own.get('operands.json').roles.idle.push('s_sleep');
  const { files, conflicts } = migrated(own);
  expect(files.get('hazards.json')).toEqual({ ...current.get('hazards.json'), nop: 's_sleep' });
  expect(files.get('effects.json').effects).toContainEqual({ for: 'Own1', waitStates: 'simm16' });
  expect(files.get('instructions/scalar.json').instructions.s_sleep.effects).toBe('Sleep Own1');
  expect([files.get('operands.json').roles.nop, conflicts]).toEqual([['s_nop', 's_sleep'], []]);
});

test("the author's opcodes and patterns select what they did", async () => {
  const own = released('1903253');
  const { instructions } = own.get('instructions/scalar.json');
  instructions.s_not_example_b32 = { class: 'SOP1<b32, b32>', gfx6: 100, gfx7: null };
  instructions.s_example_b32 = { class: 'SOP1<b32, b32>', gfx6: 101, gfx7: null };
  const { effects } = own.get('effects.json');
  effects.splice(
    effects.findIndex(({ mnemonic }: any) => mnemonic === 's_cbranch_vccn?z'),
    1,
  );
  effects.push({ mnemonic: 's_(not_)?example.*', except: 's_not.*', reads: 'm0' });
  const { files, conflicts } = migrated(own);
  const folder = join(scratch, 'patterns');
  writeFiles(
    folder,
    [...files].map(([name, file]): [string, string] => [name, JSON.stringify(file)]),
  );
  const library = libraryFrom(join(scratch, 'library-patterns'), generate(load(folder), ['gfx6']));
  const gpu = await library.loadTarget('gfx600');
  const { bytes } = gpu.assemble('s_not_example_b32 s0, s1\ns_example_b32 s0, s1\ns_cbranch_vccz 0', { output: 'bin' });
  expect(gpu.decode(bytes).map(({ reads, writes }: any) => [reads, writes])).toEqual([
    [['s1'], ['s0', 'scc']],
    [['s1', 'm0'], ['s0']],
    [[], []],
  ]);
  expect(conflicts).toEqual([]);
}, 120_000);

test("a fact that both have changed stays the author's, with a warning", () => {
  const own = released('1903253');
  own.get('hardware.json').hardware.longestVectorHazard.values.gfx1251 = 20;
  const { files, conflicts } = migrated(own);
  expect(files.get('hardware.json').hardware.longestVectorHazard.values.gfx1251).toBe(20);
  expect(conflicts).toEqual(['hardware.json/hardware/longestVectorHazard/values/gfx1251']);
});

test('files that did without hardware facts get them, and stay without hazards', () => {
  const own = released('1903253');
  for (const name of ['hardware.json', 'descriptor.json', 'hazards.json']) own.delete(name);
  const { files } = migrated(own);
  expect([...current.keys()].filter((name) => !files.has(name))).toEqual(['hazards.json']);
});

test('a file that cannot be read stops the command before it writes', () => {
  const folder = join(scratch, 'broken');
  writeFiles(folder, Object.entries({ 'a.json': '{ "version": 1 }', 'b.json': '{ "version": 1, }' }));
  const { status, stderr } = run(folder);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^error: .*b\.json:1:17: \/: is no valid JSON.*\n$/)]);
  expect([textsOf(folder)[0][1], existsSync(`${folder}.version-1`)]).toEqual(['{ "version": 1 }', false]);
});

test('a merged list has what either side added, and lacks what either removed', () => {
  const names = fc.uniqueArray(fc.constantFrom(...'abcdefgh'));
  fc.assert(
    fc.property(names, names, names, (was, own, now) => {
      const merged = merge({ released: was, own, current: now }, { file: '', path: '' }, () => {}) as Json[];
      const stays = (name: string) => (was.includes(name) ? own.includes(name) && now.includes(name) : true);
      expect([...merged].sort()).toEqual([...new Set([...own, ...now])].filter(stays).sort());
    }),
    { seed: 1 },
  );
});
