import { loadTarget } from '../../src';
import { bytesOfSymbol, kernelsOf, linesOf, refusal } from '../kernel/support';
import { loadAsRocm } from '../object/support';
import { withKernel } from './support';

/** The addresses that a symbol's code adds up from the program counter, in a loaded object. */
function addressesIn(gpu, file: Uint8Array, name: string): number[] {
  const { memory, addressOf } = loadAsRocm(file);
  const start = addressOf(name);
  const instructions = gpu.decode(bytesOfSymbol(file, name));
  return instructions.flatMap(({ mnemonic, offset, size }, index) => {
    if (!/^s_get_?pc/.test(mnemonic)) return [];
    const [low, high] = instructions.slice(index).filter((each) => each.mnemonic?.startsWith('s_add'));
    const literal = ({ literalOffset }) => start + literalOffset;
    return [start + offset + size + memory.readUInt32LE(literal(low)) + memory.readInt32LE(literal(high)) * 2 ** 32];
  });
}

describe.each(['gfx600', 'gfx942', 'gfx1010', 'gfx1100', 'gfx1201', 'gfx1250'])('a program for %s', (id) => {
  let gpu, file, first, outer;
  beforeAll(async () => {
    gpu = await loadTarget(id);
    const { emit } = gpu;
    const program = gpu.program();
    const table = program.constant('table', Uint32Array.of(0, 1, 2, 3).subarray(1), 64);
    const [counter, zeros] = [program.variable('counter', Uint8Array.of(7)), program.variable('zeros', 5000)];
    const inner = program.function(
      { name: 'inner', params: { x: 'vgpr' }, results: { y: 'vgpr' } },
      (body, { x, y }) => {
        const [scale, wide] = [body.sgpr('scale'), body.vgpr('wide', 32)];
        emit.sLoadB32(body.code, scale, body.addressOf(table), 0);
        emit.vMulF32(body.code, wide.at(31), scale, x);
        emit.vMovB32(body.code, y, wide.at(31));
        body.returnToCaller();
      },
    );
    outer = program.function({ name: 'outer', calls: [inner], results: { y: 'vgpr' } }, (body, { y }) => {
      body.call(inner, { x: 1, y });
      body.returnToCaller();
    });
    first = program.kernel({ name: 'first', calls: [outer], args: { n: 'u32' }, preloadArgs: 1 }, (kernel) => {
      const { code } = kernel;
      const label = code.label('words');
      // The waits that these need move all that follows.
      for (const place of [counter, zeros, outer, label]) {
        const value = kernel.sgpr('value');
        emit.sLoadB32(code, value, kernel.addressOf(place), 0);
        emit.vMovB32(code, kernel.vgpr('copy'), value);
      }
      kernel.call(outer, { y: kernel.vgpr('result') });
      emit.sEndpgm(code);
      code.bind(label);
      code.word(0x7fc802ff);
    });
    program.kernel({ name: 'second' }, ({ code }) => emit.sEndpgm(code));
    file = program.build();
  });

  test('loads, with its kernels and its data', () => {
    const { kernels, memory, addressOf } = loadAsRocm(file);
    for (const name of ['first', 'second']) expect(kernels[`${name}.kd`].entry).toBe(addressOf(name));
    expect([addressOf('second') % 256, addressOf('table') % 64]).toEqual([0, 0]);
    expect([memory.readUInt32LE(addressOf('table') + 8), memory[addressOf('counter')]]).toEqual([3, 7]);
    expect(memory.subarray(addressOf('zeros')).subarray(0, 5000)).toEqual(Buffer.alloc(5000));
  });

  test('has the addresses of data, functions and labels', () => {
    const { addressOf, memory } = loadAsRocm(file);
    const [counter, zeros, taken, label, called] = addressesIn(gpu, file, 'first');
    expect([counter, zeros, taken, called]).toEqual(['counter', 'zeros', 'outer', 'outer'].map(addressOf));
    expect(memory.readUInt32LE(label)).toBe(0x7fc802ff);
    expect([...addressesIn(gpu, file, 'inner'), ...addressesIn(gpu, file, 'outer')]).toEqual(
      ['table', 'inner'].map(addressOf),
    );
  });

  test("counts a kernel's callees, and keeps its own registers apart from theirs", () => {
    expect(outer.vgprs).toBeGreaterThan(34);
    expect(first.vgprs).toBeGreaterThanOrEqual(outer.vgprs + 3);
    expect(kernelsOf(file).map((kernel) => kernel['.vgpr_count'])).toEqual([first.vgprs, 1]);
    const written = (name) => linesOf(gpu, file, name).flatMap((line) => /^v_m\S+ (v\d+)/.exec(line)?.[1] ?? []);
    expect(
      written('first').filter((register) => [...written('outer'), ...written('inner')].includes(register)),
    ).toEqual([]);
  });

  test('has its waits', () => {
    for (const name of ['inner', 'outer']) expect(gpu.checkHazards(bytesOfSymbol(file, name))).toEqual([]);
    expect(
      linesOf(gpu, file, 'first').filter((line) => /(lgkmcnt\(0\)|kmcnt 0x0)$/.test(line)).length,
    ).toBeGreaterThanOrEqual(4);
  });
});

test('a call copies its values, and nothing is pending across it', async () => {
  const gpu = await loadTarget('gfx900');
  const program = gpu.program();
  const f = program.function({ name: 'f', params: { p: 'sgpr2' }, results: { r: 'vgpr' } }, (body) =>
    body.returnToCaller(),
  );
  program.kernel({ name: 'k', calls: [f] }, ({ code, call, input, vgpr }) => {
    call(f, { p: input('arguments'), r: vgpr('r') });
    gpu.emit.sEndpgm(code);
  });
  const file = program.build();
  const settled = ['s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)', 's_nop 4'];
  expect(linesOf(gpu, file, 'f')).toEqual([...settled, 's_setpc_b64 s[22:23]']);
  expect(linesOf(gpu, file).filter((line) => !/^s_(getpc|add)/.test(line))).toEqual([
    's_mov_b32 s24, s0',
    's_mov_b32 s25, s1',
    ...settled,
    's_swappc_b64 s[22:23], s[22:23]',
    'v_mov_b32_e32 v1, v3',
    's_endpgm',
  ]);
});

describe('findings', () => {
  const lacksWait = ({ code, loadArguments, vgpr }, { emit }) => emit.vMovB32(code, vgpr('x'), loadArguments().n);
  const spec = { args: { n: 'u32' } };

  test('waits are fixed unless the program is told otherwise', async () => {
    expect((await withKernel('gfx942', spec, lacksWait)).lines).toContain('s_waitcnt lgkmcnt(0)');
    await expect(withKernel('gfx942', spec, lacksWait, { hazards: 'check' })).rejects.toThrow('[missing-wait]');
    const { lines, result } = await withKernel('gfx942', spec, lacksWait, {
      hazards: 'check',
      allow: ['missing-wait'],
    });
    expect([lines.length, result.findings]).toMatchObject([2, [{ code: 'missing-wait', offset: 8 }]]);
  });

  test('any other is refused, also in a callee', async () => {
    const gpu = await loadTarget('gfx942');
    const program = gpu.program();
    const f = program.function({ name: 'f' }, ({ code, vgpr, returnToCaller }) => {
      gpu.emit.dsStoreB32(code, vgpr('address'), vgpr('data'));
      returnToCaller();
    });
    expect(() => program.kernel({ name: 'k', calls: [f] }, ({ code }) => gpu.emit.sEndpgm(code))).toThrow(
      refusal('invalid-kernel', 'ds_write_b32 in a function that it calls uses LDS'),
    );
    expect(() => program.function({ name: 'g' }, () => {})).toThrow(
      'function "g": no path through the code reaches a return',
    );
    expect(() => program.kernel({ name: 'k' }, () => {})).toThrow('no path through the code reaches s_endpgm [no-end]');
    expect(() => gpu.program({ allow: ['no-end'] })).toThrow(
      refusal('invalid-program', 'allowed is a list out of runs-off-end'),
    );
  });
});

describe('a refusal leaves the program as it was', () => {
  const inKernel = (write) => (program, f) =>
    program.kernel({ name: 'new', calls: [f] }, (kernel) => write(kernel, f, program));
  test.each<[(program, f, gpu) => void, string, string]>([
    [(p) => p.constant('k.kd', new Uint8Array(1)), 'invalid-program', 'the program has a symbol "k.kd" already'],
    [
      (p, _, gpu) => p.kernel({ name: 'f' }, ({ code }) => gpu.emit.sEndpgm(code)),
      'invalid-program',
      'has a symbol "f"',
    ],
    [(p) => p.constant('c', [1, 2]), 'invalid-program', 'the contents are [1, 2]; allowed is a typed array'],
    [(p) => p.variable('v', 4, 3), 'invalid-program', 'the alignment is 3'],
    [(p) => p.variable('', 4), 'invalid-program', 'the name must be a string'],
    [(p) => p.lds('big', 70_000), 'invalid-program', 'a work-group has 65536'],
    [(p) => p.kernel({ name: 'new' }), 'invalid-program', 'its code is missing'],
    [(p) => p.kernel({ name: 'new', calls: [{ name: 'f' }] }), 'invalid-program', 'functions of this program'],
    [
      (p, f) => p.kernel({ name: 'new' }, ({ call }) => call(f, {})),
      'invalid-program',
      '"f" is no function listed in calls',
    ],
    [(p) => p.function({ name: 'g', params: { x: 'f32' } }), 'invalid-program', 'x has the type "f32"'],
    [inKernel((k, f) => k.call(f, {})), 'invalid-program', 'in the call of f, x is undefined, and has the type sgpr'],
    [inKernel((k, f) => k.call(f, { x: k.vgpr('x') })), 'invalid-program', 'x is v1, and has the type sgpr'],
    [inKernel((k, f) => k.call(f, { x: 1, z: 1 })), 'invalid-program', 'it has no z; it has x'],
    [inKernel((k) => k.addressOf(k.code.label('far'))), 'invalid-program', 'label far is taken, and it is not bound'],
    [inKernel((k) => k.addressOf({ name: 'table', size: 4 })), 'invalid-program', '"table" is no data of this program'],
    [inKernel((_, f, p) => p.lds('late', 4)), 'invalid-program', 'while kernel "new" is being written'],
    [inKernel((k, f, p) => k.addressOf(p.constant('made within', new Uint8Array(4)))), 'invalid-kernel', '[no-end]'],
  ])('%s', async (attempt, code, message) => {
    const gpu = await loadTarget('gfx942');
    const made = () => {
      const program = gpu.program();
      const f = program.function({ name: 'f', params: { x: 'sgpr' } }, (body) => body.returnToCaller());
      const add = (name) => (program.kernel({ name }, (kernel) => gpu.emit.sEndpgm(kernel.code)), program.build());
      add('k');
      return { program, f, add };
    };
    const { program, f, add } = made();
    expect(() => attempt(program, f, gpu)).toThrow(refusal(code, message));
    expect(add('new')).toEqual(made().add('new'));
  });

  test('one without a kernel does not build', async () => {
    expect((await loadTarget('gfx942')).program().build).toThrow(refusal('invalid-program', 'it has no kernel'));
  });
});
