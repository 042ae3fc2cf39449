/** Directives for debuggers and link-time optimisers. A source without them loads nothing of `../debug/`. */
import { onDemand } from '../../core/on-demand';
import { createSymbol, SymbolType } from '../../object/model';
import { scanStringText } from '../../syntax/literals';
import { isDigit } from '../../syntax/scanner';
import type { Assembler } from '../assembler';
import type { Directive, DirectiveTable } from './directive';
import type * as Debug from '../debug';

const CALL_FRAME = [
  'sections startproc endproc def_cfa def_cfa_offset adjust_cfa_offset def_cfa_register llvm_def_aspace_cfa offset',
  'rel_offset val_offset personality lsda remember_state restore_state same_value restore escape return_column',
  'signal_frame undefined register window_save label',
  // ROCm's compiler has these too.
  'llvm_register_pair llvm_vector_registers llvm_vector_offset llvm_vector_register_mask',
]
  .join(' ')
  .replace(/\w+/g, '.cfi_$&');

const debugParts = onDemand((): typeof Debug => require('#assembler/debug/index'));

const listed =
  (directive: Directive): Directive =>
  (assembler, at) => {
    directive(assembler, at);
    assembler.listAsWritten(at);
  };

const file: Directive = (assembler, at) => {
  const { scanner } = assembler;
  if (isDigit(scanner.peek())) return debugParts().numberedFile(assembler, at);
  const name = scanStringText(scanner).replaceAll('\0', '');
  scanner.expectEndOfStatement("unexpected token in '.file' directive");
  assembler.fileSymbols.push({ ...createSymbol(name, 'absolute', 0), type: SymbolType.file });
};

const nameAt = ({ scanner }: Assembler, at: number): string =>
  scanner.text(at, scanner.identifierEnd(at)).toLowerCase();

export const DEBUG_DIRECTIVES: DirectiveTable = {
  '.file': listed(file),
  '.loc': listed((assembler, at) => debugParts().location(assembler, at)),
  [CALL_FRAME]: listed((assembler, at) =>
    debugParts().frameDirective(assembler, nameAt(assembler, at).slice('.cfi_'.length), at),
  ),
  // The table of `.addrsig` only allows a linker to fold equal functions, and llvm-mc ignores the others too.
  '.line .addrsig .addrsig_sym .lto_discard': listed(({ scanner }) => scanner.skipToEndOfStatement()),
  '.loc_label .cg_profile .pseudoprobe': listed((assembler, at) => {
    assembler.scanner.skipToEndOfStatement();
    assembler.warnOnce(at, `${nameAt(assembler, at)} is not supported, and is left out of the object`);
  }),
};
