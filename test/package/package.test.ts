/** The package as a user gets it, installed outside the checkout. Needs a build, the npm registry and git. */
import { buildSync } from 'esbuild';
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { runInNewContext } from 'node:vm';
import { LspClient } from '../support/lsp-client';

jest.setTimeout(15 * 60_000);

const root = resolve(__dirname, '../..');
const tool = (name: string) => join(root, 'node_modules/.bin', name);
const scratch = mkdtempSync(join(tmpdir(), 'amdgpu-package-'));
const run = (cwd: string, command: string, args: string[], input?: string) =>
  execFileSync(command, args, { cwd, input, encoding: 'utf8', stdio: 'pipe' });

function install(name: string, source: string): string {
  const project = join(scratch, name);
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{ "private": true }');
  run(project, 'npm', ['install', '--no-audit', '--no-fund', '--prefer-offline', source]);
  return project;
}

let tarball: string;
const projects: Record<string, string> = {};

beforeAll(() => {
  const [{ filename }] = JSON.parse(
    run(root, 'npm', ['pack', '--ignore-scripts', '--json', '--pack-destination', scratch]),
  );
  tarball = join(scratch, filename);
  projects.tarball = install('tarball', tarball);
});
afterAll(() => rmSync(scratch, { recursive: true }));

describe.each(['tarball', 'git'])('installed from a %s source', (source) => {
  beforeAll(() => void (projects[source] ??= install(source, `git+file://${root}`)));

  test('the command assembles', () => {
    const listing = run(
      projects[source],
      'node_modules/.bin/amdgpu-mc',
      ['-mcpu=gfx1100', '-show-encoding'],
      's_endpgm\n',
    );
    expect(listing).toContain('[0x00,0x00,0xb0,0xbf]');
  });

  test('the language server finds its libraries', async () => {
    const client = new LspClient([join(projects[source], 'node_modules/.bin/amdgpu-mc'), '-lsp', '-mcpu=gfx942']);
    await client.initialize();
    expect(await client.open('untitled:1', 's_bad')).toHaveLength(1);
    expect(await client.stop()).toBe(0);
  });

  test('import and require share one copy of the registers', () => {
    const program = `
      import { createRequire } from 'node:module';
      import { v } from 'amdgpu-encoder/tonga';
      import { vcc } from 'amdgpu-encoder/gfx1100/wave64';
      import { loadTarget } from 'amdgpu-encoder';
      import { listProcessors } from 'amdgpu-encoder/inspect';
      const { encode } = createRequire(import.meta.url)('amdgpu-encoder/gfx1100/wave64');
      const target = await loadTarget('gfx942:xnack-');
      const hex = (bytes) => Buffer.from(bytes).toString('hex');
      console.log(hex(encode.vCndmaskB32(v(4), v(3), v(2), vcc)), hex(target.encode.vMovB32(v(1), 0)), listProcessors()[0].name);`;
    writeFileSync(join(projects[source], 'main.mjs'), program);
    expect(run(projects[source], process.execPath, ['main.mjs'])).toBe('03050802 8002027e gfx600\n');
  });

  test.each([
    ['node16', 'node16', 'user.mts'],
    ['node16', 'node16', 'user.cts'],
    ['preserve', 'bundler', 'user.ts'],
    ['commonjs', 'node10', 'user.ts'],
  ])('types resolve with module %s, resolution %s, in %s', (module, resolution, file) => {
    const program = `
      import { loadTarget } from 'amdgpu-encoder';
      import { explain } from 'amdgpu-encoder/inspect';
      import { encode, s, v } from 'amdgpu-encoder/gfx1100';
      import { encode as encode64, vcc } from 'amdgpu-encoder/gfx1100/wave64';
      const bytes: Uint8Array = encode.vMovB32(v(0), s(1));
      encode64.vCndmaskB32(v(4), v(3), v(2), vcc);
      // @ts-expect-error The destination is a VGPR.
      encode.vMovB32(s(0), s(1));
      void loadTarget('gfx1100').then((target) => explain(target, bytes)[0].fields);`;
    writeFileSync(join(projects[source], file), program);
    const flags = ['--strict', '--noEmit', '--target', 'es2022', '--module', module, '--moduleResolution', resolution];
    expect(spawnSync(tool('tsc'), [...flags, file], { cwd: projects[source], encoding: 'utf8' })).toMatchObject({
      stdout: '',
      status: 0,
    });
  });
});

test('the tarball is under 5 MB, and has the licences of the libraries that are built into it', () => {
  expect(statSync(tarball).size).toBeLessThan(5e6);
  for (const name of ['js-yaml', '@msgpack/msgpack']) {
    const licence = join(projects.tarball, `node_modules/amdgpu-encoder/dist/licenses/${name}.txt`);
    expect(readFileSync(licence, 'utf8')).toContain('Copyright');
  }
});

test('publint and attw find nothing', () => {
  expect(run(root, tool('publint'), ['run', tarball, '--strict', '--level', 'warning'])).toContain('All good');
  const entries = ['.', './inspect', './service', './gfx942', './tonga', './gfx1100/wave64'];
  expect(run(root, tool('attw'), [tarball, '--no-definitely-typed', '--entrypoints', ...entries])).toContain(
    'No problems found',
  );
});

test.each([
  ['gfx600', 'gfx6'],
  ['gfx942', 'gfx940'],
  ['gfx1100/wave64', 'gfx11'],
  ['gfx1250', 'gfx1250'],
])('a browser bundle of %s holds only generation %s, and runs without Node', (processor, generation) => {
  const { outputFiles, metafile } = buildSync({
    stdin: {
      contents: `import { encode, v } from 'amdgpu-encoder/${processor}'; report(encode.vMovB32(v(1), 0))`,
      resolveDir: projects.tarball,
    },
    bundle: true,
    platform: 'browser',
    write: false,
    metafile: true,
  });
  const generations = Object.keys(metafile.inputs).flatMap((path) => /dist\/(gfx\w+?)-/.exec(path)?.[1] ?? []);
  expect([...new Set(generations)]).toEqual([generation]);
  const report = jest.fn();
  runInNewContext(outputFiles[0].text, { report });
  expect([...report.mock.calls[0][0]]).toEqual([0x80, 0x02, 0x02, 0x7e]);
});

test('the service runs without Node', async () => {
  const { outputFiles } = buildSync({
    stdin: {
      contents: `import { openSource } from 'amdgpu-encoder/service';
        report(openSource('s_endpgn', { target: 'gfx942' }).then((source) => source.fixes(source.problems[0])[0].title))`,
      resolveDir: projects.tarball,
    },
    bundle: true,
    platform: 'browser',
    write: false,
  });
  const title = new Promise((report) =>
    runInNewContext(outputFiles[0].text, { report, atob, TextDecoder, TextEncoder }),
  );
  expect(await title).toBe('Change to s_endpgm');
});

test('a closed pipe ends the command quietly', () => {
  writeFileSync(join(projects.tarball, 'long.s'), 's_nop 0\n'.repeat(100_000));
  const command = 'node_modules/.bin/amdgpu-mc -mcpu=gfx900 -show-encoding long.s | head -n 3';
  const { stdout, stderr } = spawnSync('sh', ['-c', command], { cwd: projects.tarball, encoding: 'utf8' });
  expect(stdout).toContain('s_nop 0');
  expect(stderr).toBe('');
});

test('errors are coloured on a terminal, unless NO_COLOR is set', () => {
  writeFileSync(join(projects.tarball, 'bad.s'), 's_bad\n');
  // util-linux's `script` provides the terminal.
  const onTerminal = (env: object) =>
    spawnSync('script', ['-qc', 'node_modules/.bin/amdgpu-mc -mcpu=gfx900 bad.s', '/dev/null'], {
      cwd: projects.tarball,
      encoding: 'utf8',
      env: { PATH: process.env.PATH, TERM: 'xterm-256color', ...env },
    }).stdout;
  expect(onTerminal({})).toContain('\x1b[');
  expect(onTerminal({ NO_COLOR: '1' })).toContain('bad.s:1:1: error:');
  expect(onTerminal({ NO_COLOR: '1' })).not.toContain('\x1b[');
});
