import { spawnSync } from 'node:child_process';

export type Answer = { hex: string; listing: string } | { error: string };

function run(target: string, flags: string[], input: string) {
  const [processor, ...features] = target.split(',');
  const all = ['-triple=amdgcn', `-mcpu=${processor}`, `-mattr=${features.join()}`, '-show-encoding', ...flags];
  // Its disassembler crashes on some words, and a stack trace with names takes seconds.
  const env = { ...process.env, LLVM_DISABLE_SYMBOLIZATION: '1' };
  const done = spawnSync('llvm-mc-22', all, { input, env, encoding: 'utf8', maxBuffer: 1 << 30 });
  if (done.error) throw done.error;
  return done;
}

const encoded = (text: string, bytes: string) => ({
  hex: bytes.replace(/0x|,/g, ''),
  listing: text.trim().replace(/\s+/g, ' '),
});

/** llvm-mc's answer to each line. A label on each tells the answers apart. */
export function llvmAssemble(target: string, lines: string[]): Answer[] {
  const { stdout, stderr } = run(target, [], lines.map((line, index) => `line${index}: ${line}\n\n`).join(''));
  const answers: Answer[] = lines.map(() => ({ error: 'no answer' }));
  for (const [, index, text, bytes] of stdout.matchAll(/^line(\d+):\s+(.*); encoding: \[(.*)\]/gm))
    answers[+index] = encoded(text, bytes);
  for (const [, row, error] of stderr.matchAll(/^<stdin>:(\d+):\d+: error: (.*)/gm))
    answers[(+row - 1) >> 1] = { error };
  return answers;
}

/** What llvm-mc makes of some blocks of bytes. Those that it cannot read, or crashes on, are left out. */
export function llvmDisassemble(target: string, blocks: Uint8Array[]): { hex: string; listing: string }[] {
  const { stdout, signal } = run(target, ['-disassemble'], blocks.map((bytes) => `[${bytes.join()}]\n`).join(''));
  if (signal === null)
    return Array.from(stdout.matchAll(/^(.*); encoding: \[(.*)\]/gm), ([, text, bytes]) => encoded(text, bytes));
  const half = blocks.length >> 1;
  return half === 0
    ? []
    : [...llvmDisassemble(target, blocks.slice(0, half)), ...llvmDisassemble(target, blocks.slice(half))];
}
