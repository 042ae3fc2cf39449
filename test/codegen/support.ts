import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buildSync } from 'esbuild';

export const root = join(__dirname, '../..');

export function writeFiles(folder: string, files: Iterable<[string, string | Uint8Array]>): void {
  for (const [name, content] of files) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

/** The package's root, with these files as its `generated/`. */
export function libraryFrom(folder: string, files: Iterable<[string, string | Uint8Array]>) {
  writeFiles(join(folder, 'generated'), files);
  for (const name of ['src', 'generated/engine', 'tsconfig.json']) {
    cpSync(join(root, name), join(folder, name), { recursive: true });
  }
  const outfile = join(folder, 'bundle.js');
  buildSync({
    entryPoints: [join(folder, 'src/index.ts')],
    bundle: true,
    platform: 'node',
    nodePaths: [join(root, 'node_modules')],
    outfile,
  });
  return require(outfile);
}
