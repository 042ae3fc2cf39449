import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { lstatSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, watch, writeFileSync } from 'node:fs';
import { command, env, workFolder } from './support';

const { folder, inFolder, mc } = workFolder();
const write = (path: string) => mc(`-mcpu=gfx900 -filetype=bin -o ${path}`, 's_endpgm');

test('a chain of links that ends at nothing is followed, each from its own folder', () => {
  mkdirSync(inFolder('deep/er'), { recursive: true });
  symlinkSync('deep/er', inFolder('short'));
  symlinkSync('short/second', inFolder('first'));
  symlinkSync('../real.bin', inFolder('deep/er/second'));
  expect(write('first').status).toBe(0);
  expect(lstatSync(inFolder('first')).isSymbolicLink()).toBe(true);
  expect(readFileSync(inFolder('deep/real.bin'), 'hex')).toBe('000081bf');
});

test.each([
  ['loop', 'loop', 'too many symbolic links'],
  ['astray', 'none/file', 'no such file or directory'],
])('the link %s is an error, and stays', (name, target, message) => {
  symlinkSync(target, inFolder(name));
  expect(write(name)).toMatchObject({ status: 1, err: expect.stringContaining(`${name}: ${message}`) });
  expect(lstatSync(inFolder(name)).isSymbolicLink()).toBe(true);
});

test.each([
  ['SIGINT', '-o SIGINT/a.bin a.s'],
  ['SIGTERM', '-out-dir SIGTERM a.s b.s c.s'],
] as const)('%s while writing leaves no part of a file', async (signal, flags) => {
  const size = 32 * 2 ** 20;
  for (const name of ['a.s', 'b.s', 'c.s']) writeFileSync(inFolder(name), `.zero ${size}`);
  mkdirSync(inFolder(signal));
  const child = spawn(process.execPath, [command, '-mcpu=gfx900', '-filetype=bin', ...flags.split(' ')], {
    cwd: folder,
    env,
  });
  const watcher = watch(inFolder(signal), () => child.kill(signal));
  await once(child, 'exit');
  watcher.close();
  const files = readdirSync(inFolder(signal));
  expect(files.filter((name) => !/^[abc]\.bin$/.test(name))).toEqual([]);
  expect(new Set(files.map((name) => statSync(inFolder(`${signal}/${name}`)).size))).toEqual(new Set([size]));
});
