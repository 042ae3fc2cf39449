/** Directives that only serve debuggers and link-time optimisers. They are accepted, and leave nothing in the object. */
import type { Directive, DirectiveTable } from './directive';

const CALL_FRAME = [
  'sections startproc endproc def_cfa def_cfa_offset adjust_cfa_offset def_cfa_register llvm_def_aspace_cfa offset',
  'rel_offset val_offset personality lsda remember_state restore_state same_value restore escape return_column',
  'signal_frame undefined register window_save label',
  // ROCm's compiler has these too.
  'llvm_register_pair llvm_vector_registers llvm_vector_offset llvm_vector_register_mask',
]
  .join(' ')
  .replace(/\w+/g, '.cfi_$&');

const ignore: Directive = (assembler, at) => {
  assembler.scanner.skipToEndOfStatement();
  assembler.listAsWritten(at);
};

export const DEBUG_DIRECTIVES: DirectiveTable = {
  [CALL_FRAME]: ignore,
  '.file .line .loc .loc_label .addrsig .addrsig_sym .cg_profile .pseudoprobe .lto_discard': ignore,
};
