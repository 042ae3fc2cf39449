import type { CodeBuffer } from './code-buffer';
import type { Isa } from './isa';

/** The one cold call of the typed functions. What finds the fault is loaded only now. */
export function refuse(isa: Isa, mnemonic: string, code: CodeBuffer, ...given: unknown[]): never {
  return (require('#core/call-fault') as typeof import('./call-fault')).throwFault(isa, mnemonic, code, given);
}
