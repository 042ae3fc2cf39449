/* The command is right whatever state its V8 code cache is in. */
import { execFile, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import fc from 'fast-check';
import { command } from './support';

const copy = mkdtempSync(join(tmpdir(), 'amdgpu-cache-'));
const inCopy = (name: string) => join(copy, name);
const CACHE = inCopy('cache/main.js.v8');
const BUILD = ['-filetype=hsaco', join(__dirname, '../../examples/vector-add.s')];

function run(words: string[], flags: string[] = [], script = inCopy('amdgpu-mc.js')) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [...flags, script, ...words], { encoding: 'latin1' });
  expect([status, stderr]).toEqual([0, '']);
  return stdout;
}

let wanted: string;
beforeAll(() => {
  cpSync(dirname(command), copy, { recursive: true, filter: (path) => !path.endsWith('types') });
  wanted = run(BUILD, [], command);
});
beforeEach(() => {
  rmSync(inCopy('cache'), { recursive: true, force: true });
  for (const name of ['cache', 'main.js']) cpSync(join(dirname(command), name), inCopy(name), { recursive: true });
});
afterAll(() => rmSync(copy, { recursive: true }));

test('it is used, and only for the script that it was made of', () => {
  const [name, other] = ['amdgpu-mc', 'amdgpu-xy'];
  const changed = Buffer.from(readFileSync(inCopy('main.js'), 'utf8').replace(`"${name}"`, `"${other}"`));
  writeFileSync(inCopy('main.js'), changed);
  expect(run(['-version'])).toContain(other);
  writeFileSync(CACHE, Buffer.concat([changed, readFileSync(CACHE).subarray(changed.length)]));
  expect(run(['-version'])).toContain(name);
});

test.each<[string, () => void]>([
  ['absent', () => rmSync(inCopy('cache'), { recursive: true })],
  ['empty', () => writeFileSync(CACHE, '')],
  ['cut short', () => writeFileSync(CACHE, readFileSync(CACHE).subarray(0, -1000))],
  ['a folder', () => (rmSync(CACHE), mkdirSync(CACHE))],
])('it may be %s', (_, damage) => {
  damage();
  expect(run(BUILD)).toBe(wanted);
});

test('any stretch of it may be overwritten', () => {
  const sound = readFileSync(CACHE);
  fc.assert(
    fc.property(fc.nat(sound.length - 512), fc.nat(255), (start, byte) => {
      writeFileSync(CACHE, Buffer.from(sound).fill(byte, start, start + 512));
      expect(run(BUILD)).toBe(wanted);
    }),
    { seed: 1, numRuns: 10 },
  );
});

test('it may be for another V8', () => expect(run(BUILD, ['--no-opt'])).toBe(wanted));

test('many processes can start at once, and none writes to the installation', async () => {
  const state = () =>
    readdirSync(copy, { recursive: true, encoding: 'utf8' }).map((name) => [name, statSync(inCopy(name)).mtimeMs]);
  const before = state();
  const start = () => promisify(execFile)(process.execPath, [inCopy('amdgpu-mc.js'), ...BUILD], { encoding: 'latin1' });
  const results = await Promise.all(Array.from({ length: 8 }, start));
  expect(new Set(results.map(({ stdout }) => stdout))).toEqual(new Set([wanted]));
  expect(state()).toEqual(before);
});
