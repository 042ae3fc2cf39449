/**
 * Runs the examples in the README and docs/ against the build, by the language of the code fence:
 * - `ts` is type-checked and run. A comment line after a `console.log` is text that it must print.
 * - `console` is a `$ command` and all that it prints.
 * - `sh` has its `amdgpu-mc` lines run, beside `examples/`, a `kernel.s` and a `kernel.hsaco`.
 * - `asm` is assembled, with the flags in its first line's comment.
 */
import { transformSync } from 'esbuild';
import { spawnSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const root = resolve(__dirname, '../..');
const pages = ['README.md', ...readdirSync(join(root, 'docs')).map((name) => `docs/${name}`)].filter((page) =>
  page.endsWith('.md'),
);
const read = (page: string) => readFileSync(join(root, page), 'utf8');

function blocksIn(language: string): [place: string, code: string][] {
  return pages.flatMap((page) =>
    [...read(page).matchAll(new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\`$`, 'gm'))].map(
      ({ 1: code, index, input }): [string, string] => [`${page}:${input.slice(0, index).split('\n').length}`, code],
    ),
  );
}

let project: string;

function shell(script: string, input?: string) {
  const env = { ...process.env, PATH: `${project}/node_modules/.bin:${root}/node_modules/.bin:${process.env.PATH}` };
  const { status, stdout } = spawnSync('bash', ['-c', `exec 2>&1; set -eo pipefail; ${script}`], {
    cwd: project,
    env,
    input,
    encoding: 'utf8',
  });
  return { status, stdout };
}

const succeeds = { status: 0, stdout: expect.any(String) };

beforeAll(() => {
  project = mkdtempSync(join(tmpdir(), 'amdgpu-manual-'));
  mkdirSync(join(project, 'node_modules/.bin'), { recursive: true });
  symlinkSync(root, join(project, 'node_modules/amdgpu-encoder'));
  symlinkSync(join(root, 'node_modules/@types'), join(project, 'node_modules/@types'));
  symlinkSync(join(root, 'dist/amdgpu-mc.js'), join(project, 'node_modules/.bin/amdgpu-mc'));
  cpSync(join(root, 'examples'), join(project, 'examples'), { recursive: true });
  expect(shell('cp examples/vector-add.s kernel.s; amdgpu-mc -filetype=hsaco kernel.s -o kernel.hsaco')).toEqual(
    succeeds,
  );
});
afterAll(() => rmSync(project, { recursive: true }));

test('the TypeScript examples type-check', () => {
  for (const [place, code] of blocksIn('ts')) writeFileSync(join(project, `${place.replace(/\W/g, '-')}.mts`), code);
  expect(shell('tsc --strict --noEmit --skipLibCheck --target es2022 --module node16 *.mts')).toEqual({
    status: 0,
    stdout: '',
  });
}, 300_000);

test.each(blocksIn('ts'))('%s runs', (_, code) => {
  writeFileSync(join(project, 'example.mjs'), transformSync(code, { loader: 'ts' }).code);
  const result = shell('node example.mjs');
  expect(result).toEqual(succeeds);
  for (const [, printed] of code.matchAll(/console\.log\(.*\n *\/\/ (.*)/g)) expect(result.stdout).toContain(printed);
});

test.each(blocksIn('console'))('%s prints what it shows', (_, session) => {
  const words = (text: string) => text.trim().replace(/[ \t]+/g, ' ');
  for (const exchange of session.split(/^\$ /m).slice(1)) {
    const [command, ...printed] = exchange.split('\n');
    expect(words(shell(command).stdout)).toBe(words(printed.join('\n')));
  }
});

const commands = blocksIn('sh').flatMap(([place, code]) =>
  code
    .split('\n')
    .filter((line) => line.includes('amdgpu-mc '))
    // The package is already installed here.
    .map((line) => [place, line.replace(/^npm (ci|install)[^&]*&& /, '').replace('npx ', '')]),
);

test.each(commands)('%s: %s', (_, command) => expect(shell(command)).toEqual(succeeds));

test.each(blocksIn('asm'))('%s assembles', (_, source) => {
  const flags = /^.*; (-m.*)/.exec(source)?.[1] ?? '';
  expect(shell(`amdgpu-mc -filetype=null ${flags}`, source)).toEqual(succeeds);
});

test.each(pages)('the links of %s lead somewhere', (page) => {
  const prose = read(page).replace(/^```[^]*?^```$/gm, '');
  const targets = Array.from(prose.matchAll(/\]\((?!\w+:|#)([^)#\s]+)/g), (match) => match[1]);
  expect(targets.filter((target) => !existsSync(join(root, page, '..', target)))).toEqual([]);
});
