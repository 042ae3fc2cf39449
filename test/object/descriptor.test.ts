import { checkKernelDirective, packKernelDescriptor, unpackKernelDescriptor } from '../../src/object/descriptor';
import { objectHeader } from '../../src/object/header';
import { selectTarget } from '../../src/target/select';
import vectors from './descriptor-vectors.json';

const directives = (fields: object) =>
  new Map(Object.entries(fields).map(([name, value]) => [`.amdhsa_${name}`, value]));

function problems(id: string, fields: object, used?) {
  const values = directives({ next_free_vgpr: 4, next_free_sgpr: 8, ...fields });
  return packKernelDescriptor(selectTarget(id), values, used).problems.map(
    ({ severity, message }) => `${severity}: ${message}`,
  );
}

describe.each(vectors)('$processor', ({ processor, attributes, fields, bytes, flags }) => {
  const target = selectTarget(processor, attributes);

  test('packs as llvm-mc does', () => {
    const packed = packKernelDescriptor(target, directives(fields));
    expect(packed.problems).toEqual([]);
    expect(Buffer.from(packed.bytes).toString('hex')).toBe(bytes);
    expect(objectHeader(target).flags).toBe(flags);
  });

  test('unpacks to directives with the same bits and room for the same registers', () => {
    const { values, exact } = unpackKernelDescriptor(
      target,
      Buffer.from(bytes, 'hex'),
      () => fields.next_free_sgpr - 1,
    );
    expect(exact).toBe(true);
    expect(Buffer.from(packKernelDescriptor(target, values).bytes).toString('hex')).toBe(bytes);
    expect(values.get('.amdhsa_next_free_sgpr')).toBeGreaterThanOrEqual(fields.next_free_sgpr);
  });

  test('is not exact with a reserved bit set', () => {
    expect(unpackKernelDescriptor(target, Buffer.from(bytes, 'hex').fill(1, 12, 13), () => -1).exact).toBe(false);
  });
});

test.each([
  ['gfx900', '.amdhsa_wavefront_size32', 'directive requires gfx10+'],
  ['gfx908', '.amdhsa_accum_offset', 'directive requires gfx90a+'],
  ['gfx942', '.amdhsa_reserve_flat_scratch', 'directive is not supported with architected flat scratch'],
  ['gfx1200', '.amdhsa_ieee_mode', 'directive unsupported on gfx12+'],
  ['gfx900', '.amdhsa_vgprs', 'unknown .amdhsa_kernel directive'],
])('%s refuses %s', (id, directive, message) => {
  expect(checkKernelDirective(selectTarget(id), directive)).toContain(message);
});

test.each([
  ['gfx900', { ieee_mode: 2 }, 'error: value out of range: .amdhsa_ieee_mode is 2, and must be 0 to 1'],
  ['gfx900', { kernarg_size: -1 }, 'error: value out of range: .amdhsa_kernarg_size is -1'],
  ['gfx900', { kernarg_size: 2n ** 60n }, 'error: value out of range: .amdhsa_kernarg_size is 1152921504606846976'],
  ['gfx900', { next_free_vgpr: 257 }, 'error: value out of range: .amdhsa_next_free_vgpr is 257, and must be 0 to 256'],
  ['gfx700', { next_free_sgpr: 101 }, 'must be 0 to 100, since 4 more are reserved'],
  ['gfx900', { next_free_vgpr: undefined }, 'error: .amdhsa_next_free_vgpr directive is required'],
  ['gfx90a', {}, 'error: .amdhsa_accum_offset directive is required'],
  ['gfx90a', { accum_offset: 8 }, 'error: accum_offset exceeds total VGPR allocation'],
  ['gfx900:xnack-', { reserve_xnack_mask: 1 }, 'error: .amdhsa_reserve_xnack_mask does not match target id'],
  ['gfx900', { user_sgpr_count: 1, user_sgpr_queue_ptr: 1 }, 'it is 1, and they take 2'],
  ['gfx1100', { user_sgpr_count: 25 }, 'warning: the kernel asks for 25 user SGPRs, but the hardware loads 16 at most'],
])('%s with %o', (id, fields, message) => {
  expect(problems(id, fields)).toEqual([expect.stringContaining(message)]);
});

test.each([
  ['gfx900', {}, { s: 7, v: 3, a: -1 }, []],
  ['gfx900', {}, { s: 7, v: 40, a: -1 }, ['warning: the kernel uses v40, but .amdhsa_next_free_vgpr is 4']],
  ['gfx900', {}, { s: 8, v: 0, a: -1 }, ['warning: the kernel uses s8, but .amdhsa_next_free_sgpr is 8']],
  ['gfx1030', {}, { s: 99, v: 0, a: -1 }, []],
  ['gfx908', {}, { s: 0, v: 0, a: 4 }, ['warning: the kernel uses a4, but .amdhsa_next_free_vgpr is 4']],
  ['gfx942', { accum_offset: 4 }, { s: 0, v: 0, a: 0 }, [expect.stringContaining('is 4 and AGPRs start at 4')]],
  ['gfx942', { accum_offset: 4, next_free_vgpr: 16 }, { s: 0, v: 4, a: 0 }, [expect.stringContaining('where a0 is')]],
])('%s with %o and the registers %o', (id, fields, used, expected) => {
  expect(problems(id, fields, used)).toEqual(expected);
});
