import { decode, encode } from '@msgpack/msgpack';
import fc from 'fast-check';
import { assembleMetadata } from '../../src/object/metadata';
import { MetadataError } from '../../src/object/metadata/error';
import { printMetadata } from '../../src/object/metadata/print';
import { noteRecords } from '../../src/object/note';
import vectors from './metadata-vectors.json';

const HEAD = 'amdhsa.version: [1, 2]\namdhsa.kernels: []\n';
const KERNEL = `amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: add
    .symbol: add.kd
    .kernarg_segment_size: 8
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .wavefront_size: 64
    .sgpr_count: 8
    .vgpr_count: 4
    .max_flat_workgroup_size: 256
    .args:
      - { .name: out, .size: 8, .offset: 0, .value_kind: global_buffer, .value_type: f32 }
`;

const body = (text: string) => [...noteRecords(assembleMetadata(text))][0].metadata!;

function fault(text: string) {
  try {
    assembleMetadata(text);
  } catch (error) {
    if (!(error instanceof MetadataError)) throw error;
    const lines = text.slice(0, error.at).split('\n');
    return `${lines.length - 1}:${lines.at(-1)!.length}: ${error.message.replace('invalid HSA metadata: ', '')}`;
  }
}

test.each(Object.entries(vectors))('%j packs as llvm-mc packs it', (entry, bytes) => {
  expect(Buffer.from(body(`${HEAD}${entry}\n`)).toString('hex')).toBe(bytes);
});

test.each([
  ['document markers', `---\n${KERNEL}...\n`],
  ['indented markers', `  ---\n${KERNEL}  ...\nignored: 1\n`],
  ['no last line feed', KERNEL.trimEnd()],
  ['CRLF', KERNEL.replaceAll('\n', '\r\n')],
  ['tabs', KERNEL.replaceAll('  - ', '\t\t-\t').replaceAll(': ', ':\t')],
  ['assembler comments', KERNEL.replaceAll('\n', " ; it's é\n// [\n  # {\n/* a\nb */\n")],
  ['a flow map over lines without indentation', KERNEL.replace('.size: 8, ', '\n.size: 8, ; c\n')],
  ['quoted numbers', KERNEL.replace(': 64', ': "64"').replace(': 256', ': !str 0x100')],
])('%s make no difference', (_, text) => {
  expect(body(text)).toEqual(body(KERNEL));
});

test('a name that looks like a number stays a string, and obsolete keys are kept', () => {
  const kernel = (decode(body(KERNEL.replace('.name: out', '.name: inf'))) as any)['amdhsa.kernels'][0];
  expect(kernel['.args'][0]).toMatchObject({ '.name': 'inf', '.value_type': 'f32' });
});

test.each([
  [KERNEL.replace('    .kernarg_segment_size: 8\n', ''), "2:4: kernel 'add' lacks .kernarg_segment_size"],
  [KERNEL.replace('.size: 8, ', ''), "13:8: argument 'out' of kernel 'add' lacks .size"],
  [KERNEL.replace(': 64', ': 32+32'), "8:21: .wavefront_size of kernel 'add' must be an integer, but is '32+32'"],
  [KERNEL.replace('[1, 2]', '[1]'), '0:16: amdhsa.version must have 2 items, but has 1'],
  [KERNEL.replace('global_buffer', 'buffer'), expect.stringMatching(/must be one of by_value, .* but is 'buffer'$/)],
  ['amdhsa.version: [1, 2]\n', '0:0: the metadata lacks amdhsa.kernels'],
  [`${HEAD}x: 1\nx: 2\n`, "3:0: duplicated mapping key 'x'"],
  [`${HEAD}x: &a 1\ny: *a\n`, '3:4: YAML aliases are not supported'],
  [`${HEAD}x: !int one\n`, '2:8: "one" is no !int'],
  [`${HEAD}x: ${'['.repeat(100_000)}`, expect.stringMatching(/nesting exceeded/)],
  ['; nothing\n', '0:0: the block is empty'],
])('fault %#', (text, message) => {
  expect(fault(text)).toEqual(message);
});

test('any string is printed so that it reads back, on one line', () => {
  const awkward = fc.constantFrom(
    'a;b',
    'a // b',
    '/*',
    ' # ',
    '1',
    'true',
    '',
    '...',
    '---',
    '\n.end_amdgpu_metadata',
    '"',
    "'",
    '- a',
    '[',
    '\\',
  );
  const strings = fc
    .array(fc.oneof(awkward, fc.string({ unit: 'binary', maxLength: 4 })), { maxLength: 3 })
    .map((parts) => parts.join(''));
  fc.assert(
    fc.property(strings, (text) => {
      const escaped = [...text]
        .map((character) => `\\U${character.codePointAt(0)!.toString(16).padStart(8, '0')}`)
        .join('');
      const packed = body(`${HEAD}amdhsa.printf: ["${escaped}"]\n`);
      expect(decode(packed)).toHaveProperty(['amdhsa.printf'], [text]);
      expect(printMetadata(packed)!.yaml.split('\n')).toHaveLength(7);
      expect(body(printMetadata(packed)!.yaml)).toEqual(packed);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('printed text gives the note that the printer says it does', () => {
  const text = fc.oneof(
    fc.string({ unit: 'binary', maxLength: 3 }),
    fc.string({ unit: fc.constantFrom(...'a1.-+* :#;/e_'), maxLength: 5 }),
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { depthSize: 'small' },
      ...[text, fc.integer(), fc.double(), fc.boolean(), fc.constant(null), fc.bigInt(0n, 2n ** 64n - 1n)],
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(text, tie('value'), { maxKeys: 3 }),
    ),
  }));
  let noted = 0;
  fc.assert(
    fc.property(value, (x) => {
      const { yaml, note } = printMetadata(encode({ ...(decode(body(KERNEL)) as object), x }, { useBigInt64: true }))!;
      noted += Number(note !== undefined);
      if (note) expect(assembleMetadata(yaml)).toEqual(note);
    }),
    { seed: 3, numRuns: 2000 },
  );
  expect(noted).toBeGreaterThan(1900);
});

test('mutated text gives a note or a MetadataError', () => {
  const edit = fc.tuple(
    fc.nat(KERNEL.length),
    fc.nat(6),
    fc.constantFrom(...'[]{},:-\n\t "\'!&*?|#', '', '? ', '\n---\n', '%'),
  );
  const outcomes = new Set<boolean>();
  fc.assert(
    fc.property(fc.array(edit, { maxLength: 4 }), (edits) => {
      const text = edits.reduce(
        (sofar, [at, cut, piece]) => sofar.slice(0, at) + piece + sofar.slice(at + cut),
        KERNEL,
      );
      outcomes.add(fault(text) === undefined);
    }),
    { seed: 2, numRuns: 1000 },
  );
  expect(outcomes.size).toBe(2);
});
