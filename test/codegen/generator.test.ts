import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { generate } from '../../codegen/generate';
import { load } from '../../codegen/load';
import { libraryFrom, root } from './support';

const scratch = mkdtempSync(join(tmpdir(), 'amdgpu-defs-'));
const defs = join(scratch, 'defs');
afterAll(() => rmSync(scratch, { recursive: true }));

/** A copy of the definitions, with some text put in after the first `marker` of a file, and perhaps one more instruction. */
function edited(file: string, marker: string, added: string, instruction?: string): string {
  if (instruction) withInstruction(instruction);
  else cpSync(join(root, 'defs'), defs, { recursive: true });
  const text = readFileSync(join(defs, file), 'utf8');
  expect(text).toContain(marker);
  writeFileSync(
    join(defs, file),
    text.replace(marker, () => marker + added),
  );
  return defs;
}

const withInstruction = (line: string) => edited('instructions/ds.json', '"instructions": {', `${line},`);

test('one line adds an opcode that encodes, assembles and disassembles', async () => {
  const files = generate(load(withInstruction('"ds_example_b64": { "class": "DS<0, 2>", "gfx6": 190 }')), ['gfx6']);
  const { encode, v, assemble, disassemble } = await libraryFrom(join(scratch, 'opcode'), files).loadTarget('gfx600');

  const bytes = encode.dsExampleB64(v(1), v.x2(2), { offset: 16 });
  expect(Buffer.from(bytes).toString('hex')).toBe('1000f8da01020000');
  expect(assemble('ds_example_b64 v1, v[2:3] offset:16', { output: 'bin' }).bytes).toEqual(bytes);
  expect(disassemble(bytes).text).toContain('ds_example_b64 v1, v[2:3] offset:16');
  expect(files.get('api.d.ts')).toContain('dsExampleB64(');
});

test('JSON alone adds a processor that assembles, disassembles and builds kernels', async () => {
  const row = '"gfx699": { "like": "gfx600", "version": "6.9.9", "elfMachine": "0x7f", "registers": { "s": 80 } },';
  const file = join(edited('processors.json', '"processors": {', row), 'hardware.json');
  const facts = JSON.parse(readFileSync(file, 'utf8'));
  facts.hardware.ldsSize.values.gfx699 = 1000;
  facts.hardware.vgprBlock.values.gfx699 = 16;
  facts.hardware.workgroupIdTtmps.values.gfx699 = [3, 4];
  writeFileSync(file, JSON.stringify(facts));
  const { loadTarget, disassembleObject } = libraryFrom(join(scratch, 'processor'), generate(load(defs), ['gfx6']));
  const gpu = await loadTarget('gfx699');

  const kernel = gpu.kernel({ name: 'k', ldsSize: 1000 });
  const code = new gpu.CodeBuffer();
  gpu.emit.vMovB32(code, gpu.v(2), kernel.workgroupId[0]);
  gpu.emit.sEndpgm(code);
  const object = kernel.build(code);
  const { text } = await disassembleObject(object);
  expect(text).toMatch(/amdhsa--gfx699"[^]*v_mov_b32_e32 v2, ttmp3[^]*next_free_vgpr 16\n/);
  expect(gpu.assemble(text, { output: 'hsaco' }).diagnostics).toEqual([]);
  expect(() => gpu.kernel({ name: 'k', ldsSize: 1001 })).toThrow('from 0 to 1000');
  expect(() => gpu.encode.sMovB32(gpu.s(80), 0)).toThrow('s80');
  expect(gpu.assemble('.amdgpu_lds x, 1004').diagnostics).toHaveLength(1);
});

test('the output depends on the definitions alone', () => {
  expect(generate(load(join(root, 'defs')), ['gfx6'])).toEqual(generate(load(join(root, 'defs')), ['gfx6']));
});

test.each<[string, () => string, RegExp]>([
  [
    'an opcode that is too wide',
    () => withInstruction('"ds_x": { "class": "DS", "gfx6": 256 }'),
    /ds\.json: \/instructions\/ds_x: the opcode 256 is too wide for the 8 bits of DS/,
  ],
  [
    'an opcode that is used twice',
    () => withInstruction('"ds_x": { "class": "DS", "gfx6": 0 }'),
    /ds\.json: \/instructions\/ds_add_u32: .*already used by ds_x/,
  ],
  [
    'an unknown class',
    () => withInstruction('"ds_x": { "class": "Nope", "gfx6": 190 }'),
    /\/instructions\/ds_x: unknown class "Nope"/,
  ],
  [
    'an unknown generation',
    () => withInstruction('"ds_x": { "class": "DS", "gfx99": 1 }'),
    /\/instructions\/ds_x\/gfx99: is no generation/,
  ],
  [
    'an unknown flag',
    () => withInstruction('"ds_x": { "class": "DS", "with": "nope", "gfx6": 190 }'),
    /unknown flag "nope"/,
  ],
  [
    'an unknown feature',
    () => withInstruction('"ds_x": { "class": "DS", "if": "nope", "gfx6": 190 }'),
    /"nope" in a condition is no flag, feature or generation/,
  ],
  [
    'a value of the wrong type',
    () => withInstruction('"ds_x": { "class": "DS", "gfx6": "1" }'),
    /\/instructions\/ds_x\/gfx6: must be integer/,
  ],
  [
    'a name that is code',
    () => withInstruction('"x(){}": { "class": "DS", "gfx6": 190 }'),
    /\/instructions: the name "x\(\){}" must match/,
  ],
  [
    'a mnemonic that is defined twice',
    () => withInstruction('"ds_add_u32": { "class": "DS", "gfx6": 190 }'),
    /ds\.json:\d+:\d+: \/instructions\/ds_add_u32: is defined twice/,
  ],
  ['broken JSON', () => withInstruction('"ds_x": {,'), /ds\.json:4:\d+: \/: is no valid JSON/],
  [
    'overlapping fields',
    () => edited('classes/ds.json', '"size": 8,', '"extra": "9:8",'),
    /\/formats\/DS\/layouts\/gfx6\/offset1: overlaps the field "extra" at bit 8/,
  ],
  [
    'a cyclic class',
    () => edited('classes/ds.json', '"data1=0"],', '"extends": ["GlobalWaveSync"],'),
    /\/classes\/GlobalWaveSync\/extends: the class DS is cyclic: DS -> GlobalWaveSync -> DS/,
  ],
  [
    'a fact for an unknown processor',
    () => edited('hardware.json', '"values": {', '"gfx5": 1,'),
    /\/hardware\/llvmGeneration\/values\/gfx5: is no processor or generation/,
  ],
  [
    'a fact that a processor lacks',
    () => edited('hardware.json', '"hardware": {', '"extra": { "doc": "", "values": { "gfx7": 1 } },'),
    /\/hardware\/extra: has no value for gfx600/,
  ],
  [
    'a fact with an unknown feature',
    () => edited('hardware.json', '"hardware": {', '"extra": { "doc": "", "value": "{nope}" },'),
    /\/hardware\/extra: in "nope": "nope" is no feature/,
  ],
  [
    'descriptor fields that overlap',
    () => edited('descriptor.json', '"descriptorFields": {', '"extra": { "word": "rsrc1", "bits": "23" },'),
    /\/descriptorFields\/ieee_mode: overlaps extra on gfx600/,
  ],
  [
    'a branch with another field',
    () =>
      edited(
        'classes/ds.json',
        '"classes": {',
        '"Jump": { "format": "DS", "operands": { "offset1": { "kind": "branch" } } },',
        '"ds_x": { "class": "Jump", "gfx6": 190 }',
      ),
    /\/instructions\/ds_x: a branch's distance must be in bits 15:0/,
  ],
  [
    'two faulty distances',
    () => edited('hardware.json', '? 63 : 0"', ', "values": { "gfx600": 1, "gfx601": 2 }'),
    /\/hardware\/faultyBranchWords: a number other than 0 must be the same everywhere, and is 1 and 2/,
  ],
  [
    'code in a rule',
    () => edited('classes/buffer.json', '"refuse": "', 'process.exit() || '),
    /\/rules\/addr64Alone: in "process.exit/,
  ],
])('%s is refused with its file, path and cause', (_, prepare, message) => {
  expect(() => generate(load(prepare()), ['gfx6'])).toThrow(message);
});

test('a byte-order mark and CRLF change nothing, and a message stays text', () => {
  const file = join(edited('classes/buffer.json', '"message": "', '\\" */ + evil() + \\"'), 'classes/buffer.json');
  writeFileSync(file, `\ufeff${readFileSync(file, 'utf8').replaceAll('\n', '\r\n')}`);
  expect(generate(load(defs), ['gfx6']).get('gfx6/descriptions.ts')).toContain('"\\" */ + evil() + \\"invalid operand');
});

test('a message that is packed with the descriptions stays text', () => {
  const files = generate(load(edited('classes/vector-modifiers.json', '"invalid": "', '` + ${evil()} \\\\')), ['gfx6']);
  expect(files.get('gfx6/descriptions.ts')).toContain('"\\` + \\${evil()} \\\\\\\\');
});

test('a flag that nothing sets is no fault', () => {
  const files = generate(load(edited('classes/flat.json', '"flags": {', '"spare": "Not used.",')), ['gfx6']);
  expect(files).toEqual(generate(load(join(root, 'defs')), ['gfx6']));
});

test('the command leaves the old output in place when a definition is bad', () => {
  const output = join(scratch, 'output');
  mkdirSync(output);
  writeFileSync(join(output, 'processors.ts'), 'old');
  const folder = withInstruction('"ds_x": { "class": "Nope", "gfx6": 190 }');
  const command = [require.resolve('ts-node/dist/bin'), '--transpile-only', 'codegen/main.ts', folder, output];
  const { status, stderr } = spawnSync(process.execPath, command, { cwd: root, encoding: 'utf8' });
  expect([status, stderr]).toEqual([
    1,
    `error: ${folder}/instructions/ds.json: /instructions/ds_x: unknown class "Nope"\n`,
  ]);
  expect(readFileSync(join(output, 'processors.ts'), 'utf8')).toBe('old');
});
