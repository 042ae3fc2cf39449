/** Helix, where HELIX names it. util-linux's `script` provides the terminal. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { FIXED, project, setUps, until } from './support';

const { folder, inFolder, env, saved } = project();

(process.env.HELIX ? test : test.skip)("with the manual's set-up, Helix shows a finding and fixes it", async () => {
  mkdirSync(inFolder('.config/helix'), { recursive: true });
  writeFileSync(inFolder('.config/helix/languages.toml'), setUps('toml')[0]);
  const terminal = spawn('script', ['-qec', 'stty cols 200 rows 30; "$HELIX" kernel.s:3:10', '/dev/null'], {
    cwd: folder,
    env: { ...env, TERM: 'xterm-256color' },
  });
  let screen = '';
  terminal.stdout.on('data', (data) => (screen += data));
  const type = (keys: string, expected: string) => {
    screen = '';
    terminal.stdin.write(keys);
    return until(() => screen.includes(expected));
  };
  try {
    await until(() => screen.includes('lds-load'));
    await type(' a', 'Add');
    await type('\r', '[+]');
    terminal.stdin.write(':wq\r');
    await once(terminal, 'exit');
  } finally {
    terminal.kill();
  }
  expect(saved()).toBe(FIXED);
});
