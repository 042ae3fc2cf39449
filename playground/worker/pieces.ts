/** What a line gives: an instruction, or a stretch of data. */
export interface Piece {
  /** `undecoded` is hex that is no instruction. */
  readonly kind: 'instruction' | 'data' | 'undecoded';
  /** None where `offset` is the address that a dump gives. */
  readonly section: string | undefined;
  readonly offset: number;
  readonly bytes: Uint8Array;
  /** What hex reads as. */
  readonly text?: string;
}

/** By line number, from 1. */
export type PiecesByLine = Map<number, Piece[]>;

export function addPiece(pieces: PiecesByLine, line: number, piece: Piece): void {
  if (!pieces.get(line)?.push(piece)) pieces.set(line, [piece]);
}

export const sizeOf = (pieces: readonly Piece[]): number => pieces.reduce((sum, { bytes }) => sum + bytes.length, 0);

/** A line can give megabytes. */
export function firstBytes(pieces: readonly Pick<Piece, 'bytes'>[], most: number): Uint8Array {
  const all = pieces.slice(0, most).flatMap(({ bytes }) => [...bytes.subarray(0, most)]);
  return Uint8Array.from(all.slice(0, most));
}
