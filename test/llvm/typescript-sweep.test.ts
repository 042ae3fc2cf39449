/**
 * Proof that the typed API is whole. Every line of the recorded sweep that llvm-mc accepts goes through the built
 * command's `-filetype=ts`; the module must use no raw word, type-check, and give llvm-mc's bytes.
 */
import { transformSync } from 'esbuild';
import { execFileSync, spawnSync } from 'node:child_process';
import {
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
import { gunzipSync } from 'node:zlib';

jest.setTimeout(10 * 60_000);

const root = resolve(__dirname, '../..');
const sweep = join(process.env.CONFORMANCE ?? join(root, '../shared/conformance'), 'cases/sweep');
const known = new Set(
  readFileSync(join(root, 'test/known-differences.tsv'), 'utf8')
    .split('\n')
    .map((row) => row.split('\t').slice(0, 2).join('\t')),
);

/** Prints the hex of each exported function's code on a line of its own. */
const RUNNER = `
  const { CodeBuffer } = require('amdgpu-encoder/gfx900');
  for (const [name, build] of Object.entries(require('./sweep.js'))) {
    const code = new CodeBuffer();
    build(code);
    console.log(name, Buffer.from(code.bytes()).toString('hex'));
  }`;

const LINES_PER_SECTION = 50;

(existsSync(sweep) ? describe : describe.skip)('the sweep as typed calls', () => {
  let project: string;
  beforeAll(() => {
    project = mkdtempSync(join(tmpdir(), 'amdgpu-sweep-'));
    mkdirSync(join(project, 'node_modules'));
    symlinkSync(root, join(project, 'node_modules/amdgpu-encoder'));
  });
  afterAll(() => rmSync(project, { recursive: true }));
  const node = (args: string[], input?: string) =>
    execFileSync(process.execPath, args, { cwd: project, input, encoding: 'utf8', stdio: 'pipe', maxBuffer: 1 << 28 });

  test.each(existsSync(sweep) ? readdirSync(sweep) : ['no recorded cases'])('%s', (file) => {
    const configuration = file.replace('.tsv.gz', '');
    const [processor, ...attributes] = configuration.split(',');
    const command = [join(root, 'dist/amdgpu-mc.js'), `-mcpu=${processor}`, `-mattr=${attributes}`];
    const accepted = gunzipSync(readFileSync(join(sweep, file)))
      .toString()
      .split('\n')
      .map((row) => row.split('\t'))
      .filter(([line, verdict]) => verdict === 'ok' && !known.has(`${configuration}\t${line}`));
    // An operand that the hardware would read as another value is refused here.
    const { stderr } = spawnSync(process.execPath, [...command, '-filetype=null', '-no-warn'], {
      input: accepted.map(([line]) => line).join('\n'),
      encoding: 'utf8',
    });
    const misread = Array.from(
      stderr.matchAll(/^<stdin>:(\d+):\d+: error: the hardware reads/gm),
      ([, row]) => +row - 1,
    );
    const cases = accepted.filter((_, index) => !misread.includes(index));
    expect(cases.length).toBeGreaterThan(0.99 * accepted.length);

    let source = '';
    const wanted: string[] = [];
    for (let first = 0; first < cases.length; first += LINES_PER_SECTION) {
      const part = cases.slice(first, first + LINES_PER_SECTION);
      source += `.section part${first},"ax"\n${part.map(([line]) => `${line}\n`).join('')}`;
      wanted.push(`emitPart${first} ${part.map(([, , bytes]) => bytes).join('')}`);
    }
    const module = node([...command, '-filetype=ts'], source);
    expect(module.match(/code\.(word|raw)\(.*/g)?.slice(0, 20)).toBeUndefined();

    writeFileSync(join(project, 'sweep.js'), transformSync(module, { loader: 'ts', format: 'cjs' }).code);
    const built = new Set(node(['-e', RUNNER]).split('\n'));
    expect(wanted.filter((line) => !built.has(line)).slice(0, 3)).toEqual([]);

    writeFileSync(join(project, 'sweep.ts'), module);
    const flags = [
      '--strict',
      '--noEmit',
      '--skipLibCheck',
      '--target',
      'es2022',
      '--lib',
      'es2022',
      '--module',
      'node16',
    ];
    const check = spawnSync(join(root, 'node_modules/.bin/tsc'), [...flags, 'sweep.ts'], {
      cwd: project,
      encoding: 'utf8',
      maxBuffer: 1 << 28,
    });
    expect(check.stdout.slice(0, 3000)).toBe('');
    expect(check.status).toBe(0);
  });
});
