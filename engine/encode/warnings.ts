/* What an instruction that has been encoded will do otherwise than it says. Nearly none has anything to note here. */
import { Text } from '../base/tables';

export enum EncoderWarning {
  /** A double has lost its low half. */
  truncated = 1,
  /** The hardware extends a 32-bit literal to another value than was written. */
  extended = 2,
  /** A 16-bit integer operand has been given the bits of a 32-bit float. */
  halvedFloat = 4,
  /** `lit64()` has given a 32-bit literal. */
  narrowLiteral = 8,
  /** A rule of `defs/` warns. */
  caution = 16,
  /** The hardware takes the top bit of an immediate for its sign. */
  signedImmediate = 32,
}

/** The warnings that are an error however the operand is spelled. */
export const ALWAYS_MISREAD = EncoderWarning.truncated | EncoderWarning.halvedFloat;

export class EncoderWarnings {
  /** A set of `EncoderWarning`, since the encoder began on its last form. */
  static raised: i32;
  static caution: Text = changetype<Text>(0);
}
