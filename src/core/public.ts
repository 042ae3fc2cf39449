/* What every entry point exports beside its own instructions and registers. */

export { CodeBuffer, type CodeBufferOptions, type Label } from './code-buffer';
export { EncodeError, type ErrorCode } from './errors';
export type {
  Agpr,
  Attribute,
  ExplicitValue,
  Extended,
  Off,
  Sgpr,
  Signed,
  Value,
  Vcc,
  Vgpr,
  VgprHalf,
} from './operand-types';
export { a, off, s, ttmp, v } from './register-files';
export { abs, bf16, bits, f16, f32, f64, lit, lit64, neg, sext } from './values';
