/* What the command says on standard error. */

import { fstatSync, statSync } from 'node:fs';
import type * as Tty from 'node:tty';
import { type Diagnostic, formatDiagnostic } from '../../assembler/diagnostic';
import { isCapturing, print, STANDARD_ERROR } from './files';
import type { Style } from '../flags';

const DIAGNOSTICS_PER_WRITE = 256;

/** `node:tty` takes milliseconds to load, so it is only asked about a device that is not the null device. */
export function isTerminal(descriptor: number): boolean {
  if (isCapturing()) return false;
  const status = fstatSync(descriptor);
  if (!status.isCharacterDevice() || status.rdev === statSync('/dev/null', { throwIfNoEntry: false })?.rdev)
    return false;
  return (require('node:tty') as typeof Tty).isatty(descriptor);
}

export const takesControlCodes = (): boolean => process.env.TERM !== 'dumb' && isTerminal(STANDARD_ERROR);

export function printDiagnostics(diagnostics: readonly Diagnostic[], style: Style): void {
  if (diagnostics.length === 0) return;
  const colour = style.colour ?? (!process.env.NO_COLOR && takesControlCodes());
  const textOf = (diagnostic: Diagnostic): string =>
    style.diagnosticsFormat === 'json' ? `${JSON.stringify(diagnostic)}\n` : formatDiagnostic(diagnostic, colour);
  for (let start = 0; start < diagnostics.length; start += DIAGNOSTICS_PER_WRITE) {
    const some = diagnostics.slice(start, start + DIAGNOSTICS_PER_WRITE);
    print(STANDARD_ERROR, some.map(textOf).join(''));
  }
}
