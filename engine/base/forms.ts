/* What a mnemonic's forms say of how it is written, on this target and with the statement's suffix. */
import { Suffix } from '../../src/engine/protocol';
import { OperandRecord, Statement } from './statement';
import { Form, Kind, Mnemonic, Spelling, tables } from './tables';
import { holds, Target } from './target';

/** As in llvm-mc, `_e32` may follow a mnemonic that has only one encoding. */
// @inline
export function isOffered(form: Form, suffix: Suffix): bool {
  if (!holds(form.condition)) return false;
  return suffix == Suffix.none || max(form.signature.suffix, Suffix._e32) == suffix;
}

/** The place of the first form that is offered, or how many there are. */
export function indexOfOffered(mnemonic: Mnemonic, suffix: Suffix): i32 {
  const forms = mnemonic.forms;
  let index = 0;
  while (index < forms.length && !isOffered(forms.at(index), suffix)) index++;
  return index;
}

export function firstOffered(mnemonic: Mnemonic, suffix: Suffix): Form | null {
  const index = indexOfOffered(mnemonic, suffix);
  if (index == mnemonic.forms.length) return null;
  return mnemonic.forms.at(index);
}

/** Before this many operands, a name is a symbol and not a modifier. */
export function fewestOperands(): i32 {
  const forms = Statement.mnemonic.forms;
  let fewest = forms.length > 0 ? i32.MAX_VALUE : 0;
  for (let index = Statement.firstForm; index < forms.length; index++) {
    if (isOffered(forms.at(index), Statement.suffix)) fewest = min(fewest, forms.at(index).signature.fewest);
  }
  return fewest;
}

/** How a modifier is written, preferably in a form with as many operands as have been read. */
export function spellingOf(word: i32): Spelling | null {
  const forms = Statement.mnemonic.forms;
  const count = Statement.operandCount;
  let other: Spelling | null = null;
  for (let index = Statement.firstForm; index < forms.length; index++) {
    const signature = forms.at(index).signature;
    const use = signature.modifiers.use(word);
    if (!use || !isOffered(forms.at(index), Statement.suffix)) continue;
    if (count == signature.slots.length || count == signature.fewest) return use.spelling;
    if (!other) other = use.spelling;
  }
  return other;
}

export function widthsOf(kind: Kind): i32 {
  return kind.widths < 0 ? Target.maskWidths : kind.widths;
}

export function setOff(operand: OperandRecord): void {
  operand.setSpecial(tables().specials.at(0));
}

/** The register that an encoding implies, such as `vcc`. */
export function setImplied(operand: OperandRecord, kind: Kind): void {
  const specials = tables().specials;
  const wanted = kind.width < 0 ? Target.maskWidths : 1 << kind.width;
  for (let index = 1; index < specials.length; index++) {
    const special = specials.at(index);
    if (special.traits & kind.accepts && special.widths & wanted) return operand.setSpecial(special);
  }
  setOff(operand);
}
