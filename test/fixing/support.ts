import { loadTarget, type Target } from '../../src';

export const targets: Record<string, Target> = {};

export const loading = (...ids: string[]) =>
  beforeAll(async () => {
    for (const id of ids) targets[id] = await loadTarget(id);
  });

export const nops = (count: number) => `.rept ${count}\ns_nop 0\n.endr`;

/** The bytes of a source that must have no diagnostic. */
export function bytesOf(id: string, source: string, options = {}) {
  const { bytes, diagnostics } = targets[id].assemble(source, { output: 'bin', ...options });
  expect(diagnostics).toEqual([]);
  return bytes;
}

export const messagesOf = (id: string, source: string, options = {}) =>
  targets[id]
    .assemble(source, { output: 'null', ...options })
    .diagnostics.map(({ line, severity, message }) => `${line} ${severity}: ${message}`);

export const wordsOf = (bytes: Uint8Array) =>
  [...new Uint32Array(bytes.slice().buffer)].map((word) => word.toString(16));

/** Where the branch at an offset ends up, through any `s_branch` that it meets. */
export function destination(id: string, bytes: Uint8Array, offset: number) {
  const at = (place: number) => targets[id].decode(bytes.subarray(place, place + 8))[0] as any;
  let place = offset + at(offset).branchTarget;
  for (let hops = 0; at(place).mnemonic === 's_branch'; hops++) {
    expect(hops).toBeLessThan(100);
    place += at(place).branchTarget;
  }
  return place;
}

/** What runs when no condition holds, without the `s_branch`es. */
export function straightPath(bytes: Uint8Array) {
  const words = new Uint32Array(bytes.slice().buffer);
  const path: number[] = [];
  for (let at = 0; at < words.length && path.length <= words.length; at++) {
    if (words[at] >>> 16 === 0xbf82) at += (words[at] << 16) >> 16;
    else path.push(words[at]);
  }
  return path;
}
