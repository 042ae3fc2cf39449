import { loadTarget } from '../../src';
import { neg } from '../../src/core/values';
import { withKernel } from './support';

const SPEC = { args: { data: 'pointer' } };

/** Each writes a kernel, with the instruction at fault on the line that is marked. */
const CASES: [code: string, cause: string, write: (kernel, gpu) => void][] = [
  [
    'unwritten-register',
    'v_add_f32 reads sum (v1), which nothing has written yet',
    ({ code, vgpr, repeat }, { emit }) => {
      const sum = vgpr('sum');
      repeat(4, () => emit.vAddF32(code, sum, 1, sum)); // here
    },
  ],
  [
    'unwritten-register',
    'reads sum (v1), which nothing has written yet; the register was temporary',
    ({ code, vgpr, scope, repeat }, { emit }) => {
      scope(() => emit.vMovB32(code, vgpr('temporary'), 1));
      const sum = vgpr('sum');
      repeat(4, () => emit.vAddF32(code, sum, 1, sum)); // here
    },
  ],
  [
    'freed-register',
    'v_mov_b32 uses inner (v1) after it was freed or its scope ended',
    ({ code, vgpr, scope }, { emit }) => {
      let inner;
      scope(() => (inner = vgpr('inner')));
      emit.vMovB32(code, inner, 0); // here
    },
  ],
  [
    'freed-register',
    'uses the index of a loop (s3)',
    ({ code, vgpr, repeat }, { emit }) => {
      let last;
      repeat(4, (index) => (last = index));
      emit.vMovB32(code, vgpr('copy'), last); // here
    },
  ],
  [
    'freed-register',
    'uses pair (v2)',
    ({ code, vgpr, free }, { emit }) => {
      const [other, pair] = [vgpr('other'), vgpr('pair', 2)];
      free(pair);
      emit.vMovB32(code, other, pair.at(0)); // here
    },
  ],
  [
    'freed-register',
    'v_add_f32 uses pair (v3) after it was freed or its scope ended; the register is now next',
    ({ code, vgpr, scope }, { emit }) => {
      let pair: any;
      const sum = vgpr('sum');
      scope(() => (pair = vgpr('pair', 2)));
      for (const part of vgpr('next', 2)) emit.vMovB32(code, part, 0);
      emit.vAddF32(code, sum, neg(pair.at(1)), 1); // here
    },
  ],
  [
    'freed-register',
    'v_mov_b32 uses old (s3) after it was freed or its scope ended; the register is now next',
    ({ code, vgpr, sgpr, scope }, { emit }) => {
      let old;
      scope(() => emit.sMovB32(code, (old = sgpr('old')), 1));
      scope(() => {
        emit.sMovB32(code, sgpr('next'), 2);
        emit.vMovB32(code, vgpr('copy'), old); // here
      });
    },
  ],
  [
    'clobbered-scc',
    's_cselect_b32 reads SCC, which repeat has overwritten',
    ({ code, sgpr, repeat }, { emit }) => {
      emit.sCmpEqU32(code, 0, 0);
      repeat(4, () => emit.sCselectB32(code, sgpr('choice'), 1, 2)); // here
    },
  ],
  [
    'divergent-barrier',
    's_barrier is within when',
    ({ when, exec, barrier }) => {
      when(exec, () => barrier()); // here
    },
  ],
  [
    'divergent-end',
    's_endpgm is within when',
    ({ code, when, exec }, { emit }) => {
      when(exec, () => emit.sEndpgm(code)); // here
    },
  ],
  [
    'lds-out-of-range',
    'has an offset of 256 bytes, and the kernel has 256',
    ({ code, lds, vgpr }, { emit, v }) => {
      lds('tile', 256);
      emit.dsReadB32(code, vgpr('value'), v(0), { offset: 252 });
      emit.dsRead2st64B32(code, vgpr('values', 2), v(0), { offset1: 1 }); // here
    },
  ],
  [
    'argument-out-of-range',
    'from byte 8 of the arguments, which have 8 bytes',
    ({ code, sgpr, input }, { emit }) => {
      emit.sLoadB32(code, sgpr('value'), input('arguments'), 8); // here
    },
  ],
  [
    'broken-clause',
    'number 1 is s_endpgm',
    ({ code }, { emit }) => {
      emit.sClause(code, 0); // here
    },
  ],
];
const LINES = require('node:fs')
  .readFileSync(__filename, 'utf8')
  .split('\n')
  .flatMap((line, index) => (line.endsWith('// here') ? [`${__filename}:${index + 1}`] : []));

test.each(CASES.map((each, index) => [...each, LINES[index]] as const))('%s: %s', async (code, cause, write, line) => {
  const finding = { code, line, message: expect.stringContaining(cause) };
  const refusal = await withKernel('gfx1030', SPEC, write).catch((error) => error);
  expect(refusal).toMatchObject({
    code: 'invalid-kernel',
    findings: [finding],
    message: expect.stringContaining(line),
  });
  expect((await withKernel('gfx1030', SPEC, write, { allow: [code] })).result.findings).toMatchObject([finding]);
});

test.each<[string, (kernel, gpu) => void]>([
  [
    'a register that is taken again by its number',
    ({ code, vgpr, free, reserve }, { emit }) => {
      const value = vgpr('value');
      emit.vMovB32(code, value, 0);
      free(value);
      const renamed = reserve('renamed', value);
      emit.vMovB32(code, vgpr('copy'), renamed);
    },
  ],
  [
    "a scope's register that is taken again by its number",
    ({ code, vgpr, scope, reserve }, { emit }) => {
      let value;
      scope(() => emit.vMovB32(code, (value = vgpr('value')), 0));
      reserve('kept', value);
      emit.vMovB32(code, vgpr('copy'), value);
    },
  ],
  [
    'SCC that is set after the helper',
    ({ code, sgpr, repeat }, { emit }) => {
      emit.sCmpEqU32(code, 0, 0);
      repeat(4, () => {
        emit.sCmpEqU32(code, 0, 1);
        emit.sMovB32(code, sgpr('other'), 0);
        emit.sCselectB32(code, sgpr('choice'), 1, 2);
      });
    },
  ],
  [
    "the register of a helper's own, by its number",
    ({ code, when, exec }, { emit, s }) => {
      when(exec, () => {});
      emit.sMovB32(code, s(3), 0);
    },
  ],
  [
    'an offset into dynamic LDS',
    ({ code, dynamicLds, vgpr }, { emit, v }) =>
      emit.dsReadB32(code, vgpr('value'), v(0), { offset: dynamicLds() + 64 }),
  ],
])('%s is no mistake', async (_, write) => {
  expect((await withKernel('gfx1030', SPEC, write)).result.findings).toEqual([]);
});

test('a register whose scope has ended cannot free its successor', async () => {
  const write = ({ vgpr, scope, free }) => {
    let old;
    scope(() => (old = vgpr('old')));
    vgpr('next');
    free(old);
  };
  await expect(withKernel('gfx1030', SPEC, write)).rejects.toThrow(
    'v1 cannot be freed: that has been done, and it is now next',
  );
});

test('a call within when is refused if the callee has a barrier', async () => {
  const { emit, program: start } = await loadTarget('gfx942');
  const program = start();
  const meet = program.function({ name: 'meet' }, (body) => (body.barrier(), body.returnToCaller()));
  const write = ({ code, when, exec, call }) => (when(exec, () => call(meet, {})), emit.sEndpgm(code));
  expect(() => program.kernel({ name: 'k', calls: [meet] }, write)).toThrow('a call with a barrier is within when');
});

test("a branch's padding on gfx1010 moves the scopes with the code", async () => {
  const { result } = await withKernel('gfx1010', {}, ({ code, vgpr, when, exec }, { emit }) =>
    when(exec, () => {
      const value = vgpr('value');
      for (let count = 0; count < 63; count++) emit.vMovB32(code, value, 0);
    }),
  );
  expect(result.findings).toEqual([]);
});

describe("the generator's lines", () => {
  async function runsOf(options: object, isFaulty: boolean, isSteady = true) {
    let runs = 0;
    const write = ({ code, vgpr }, { emit, v }) =>
      emit.vAddF32(code, vgpr('sum'), isSteady ? 1 : runs, v(++runs && isFaulty ? 9 : 0));
    const { findings } = await withKernel('gfx900', {}, write, options).then(
      ({ result }) => result,
      (error) => error,
    );
    return [runs, findings[0]?.line !== undefined];
  }

  test('cost a sound kernel no second run', async () => expect(await runsOf({}, false)).toEqual([1, false]));
  test('come from a second run', async () => expect(await runsOf({}, true)).toEqual([2, true]));
  test('are left out if that gives other code', async () => expect(await runsOf({}, true, false)).toEqual([2, false]));
  test('can be noted at once', async () => expect(await runsOf({ lines: true }, true, false)).toEqual([1, true]));
  test('can be done without', async () => expect(await runsOf({ lines: false }, true)).toEqual([1, false]));
});
