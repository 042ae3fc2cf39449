import { spawnSync } from 'node:child_process';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildSync } from 'esbuild';

const folder = realpathSync(mkdtempSync(join(tmpdir(), 'amdgpu-cache-')));
const chunk = (name: string) => join(folder, 'chunks', name);
afterAll(() => rmSync(folder, { recursive: true }));

function run() {
  const { stdout, stderr } = spawnSync(process.execPath, [join(folder, 'main.js')], {
    encoding: 'utf8',
    timeout: 20_000,
  });
  return stdout + stderr;
}

test('chunks run the same with no cache, a good one, a foreign one and one that cannot be written', () => {
  const contents = `require('./code-cache').cacheCodeIn(__dirname + '/chunks'); console.log(require(__dirname + '/chunks/a.js').f());`;
  buildSync({
    stdin: { contents, resolveDir: `${__dirname}/../../src/cli` },
    bundle: true,
    platform: 'node',
    outfile: join(folder, 'main.js'),
  });
  mkdirSync(chunk(''));
  writeFileSync(chunk('a.js'), `exports.f = () => require('./b.js').text + require('node:path').posix.sep;`);
  writeFileSync(chunk('b.js'), `exports.text = 'é'; // ${'large '.repeat(50_000)}`);

  expect(run()).toBe('é/\n');
  const written = statSync(chunk('a.js.cache')).ino;
  expect(run()).toBe('é/\n');
  expect(statSync(chunk('a.js.cache')).ino).toBe(written);

  writeFileSync(chunk('a.js.cache'), 'of another version');
  rmSync(chunk('b.js.cache'));
  mkdirSync(chunk('b.js.cache'));
  expect(run()).toBe('é/\n');
  expect(readFileSync(chunk('a.js.cache'), 'latin1')).not.toBe('of another version');
  expect(readdirSync(chunk('')).sort()).toEqual(['a.js', 'a.js.cache', 'b.js', 'b.js.cache']);
});
