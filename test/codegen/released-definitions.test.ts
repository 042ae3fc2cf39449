import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { brotliDecompressSync } from 'node:zlib';
import { generate } from '../../codegen/generate';
import { load } from '../../codegen/load';
import { processorFiles } from '../../codegen/processor-files';
import { resolveGenerations } from '../../codegen/resolve/generations';
import { root, writeFiles } from './support';

const folder = mkdtempSync(join(tmpdir(), 'amdgpu-version-1-'));
afterAll(() => rmSync(folder, { recursive: true }));

// The archive is a JSON object from path to text: defs/ as it was first released, without the schemas. It never changes.
const archive = brotliDecompressSync(readFileSync(join(__dirname, 'version-1.json.br')));
writeFiles(folder, Object.entries<string>(JSON.parse(archive.toString())));

test('the definition files of the first release load, and generate every generation', () => {
  const loaded = load(folder);
  const files = generate(loaded);
  const { generations, processors } = loaded.definitions;
  expect(generations.size).toBe(10);
  for (const name of generations.keys()) {
    expect(files.get(`${name}/engine-tables.json`)!.length).toBeGreaterThan(50_000);
    expect(files.get(`${name}/instructions/vop2.ts`)).toContain('vAddF32');
  }
  for (const name of processors.keys()) expect(files.has(`entries/${name}.ts`)).toBe(true);

  // They have no facts about the hardware, and get the present ones.
  const present = load(join(root, 'defs')).definitions;
  const released = resolveGenerations(present)
    .flatMap((generation) => generation.processors)
    .filter(({ name }) => processors.has(name));
  expect(files.get('hardware.ts')).toBe(new Map(processorFiles(present, released)).get('hardware.ts'));
}, 300_000);
