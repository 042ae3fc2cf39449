/** An integer in as few groups of seven bits as hold it. */
export function leb128(value: number | bigint, signed: boolean): number[] {
  const bytes: number[] = [];
  let rest = signed ? BigInt(value) : BigInt.asUintN(64, BigInt(value));
  for (;;) {
    const byte = Number(rest & 0x7fn);
    rest >>= 7n;
    if (rest === (signed && byte & 0x40 ? -1n : 0n)) return [...bytes, byte];
    bytes.push(byte | 0x80);
  }
}
