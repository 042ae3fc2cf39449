import { ObjectError } from '../object/object-error';
import type { KernelFinding } from './findings';

const MOST_SHOWN = 5;

/** A kernel or a function that is refused for what was found in it. Its `code` is `invalid-kernel`. */
export class KernelError extends ObjectError {
  constructor(
    subject: string,
    readonly findings: readonly KernelFinding[],
  ) {
    const shown = findings.slice(0, MOST_SHOWN).map(({ code, message }): string => `${message} [${code}]`);
    if (findings.length > MOST_SHOWN) shown.push(`and ${findings.length - MOST_SHOWN} more`);
    super('invalid-kernel', `${subject}: ${shown.join('\n  ')}`);
  }
}
