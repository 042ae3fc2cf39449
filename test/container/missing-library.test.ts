import { expandBundle } from '../../src/container/compressed';

jest.mock('fflate', () => {
  throw new Error('fflate is not installed');
});

test('a library that cannot be loaded is not taken for damaged data', async () => {
  const bundle = { method: 'zlib', packed: { bytes: () => new Uint8Array(8) }, expandedSize: 8 };
  await expect(expandBundle(bundle as any)).rejects.toThrow(/^fflate is not installed$/);
});
