/* Reads the modifiers of a form out of an instruction's words. */
import { SpellingSyntax, ValueSort } from '../../src/engine/protocol';
import { modifierAt, ModifierRecord, Statement } from '../base/statement';
import { Modifier, ModifierSet, Spelling } from '../base/tables';
import { evaluate } from '../encode/rules';
import { setValue, valueAt } from '../encode/values';
import { choiceFor } from './operands';
import { withSign } from './words';

function give(record: ModifierRecord, sort: ValueSort, value: i32): bool {
  record.sort = sort;
  record.value = value;
  return true;
}

/** Gives the record the value with which this spelling comes to the number, if it can. */
function spell(record: ModifierRecord, spelling: Spelling, number: i32): bool {
  switch (spelling.syntax) {
    case SpellingSyntax.flag:
      return (spelling.must < 0 || spelling.must == number) && give(record, ValueSort.flag, i32(number == 1));
    case SpellingSyntax.word:
      return number == spelling.base && give(record, ValueSort.flag, 1);
    case SpellingSyntax.onOff:
      return <u32>(number - spelling.base) <= 1 && give(record, ValueSort.flag, number - spelling.base);
    case SpellingSyntax.integer: {
      const value = spelling.least < 0 ? withSign(number, spelling.most, spelling.mask) : number - spelling.base;
      return value >= spelling.least && value <= spelling.most && give(record, ValueSort.number, value);
    }
    case SpellingSyntax.choice: {
      const choice = choiceFor(spelling.choices, number);
      if (!choice) return false;
      record.label = choice.name.start;
      record.length = choice.name.length;
      return give(record, choice.label < 0 ? ValueSort.label : ValueSort.number, choice.label);
    }
    case SpellingSyntax.list:
      record.length = spelling.length;
      return number >> (spelling.length * spelling.itemSize) == 0 && give(record, ValueSort.list, number);
    default:
      return give(record, ValueSort.number, number);
  }
}

function decodeModifier(modifier: Modifier, position: i32, number: i32): bool {
  const record = modifierAt(Statement.modifierCount);
  for (let index = 0; index < modifier.spellings.length; index++) {
    const spelling = modifier.spellings.at(index);
    if (!spell(record, spelling, number)) continue;
    record.spelling = spelling;
    record.position = position;
    record.isDefault = i32(number == modifier.fallback);
    record.isPrinted = i32(
      number != modifier.unprinted && !(spelling.syntax == SpellingSyntax.flag && record.value == 0),
    );
    if (record.isPrinted || !record.isDefault) Statement.modifierCount++;
    return true;
  }
  return false;
}

/** From their gathered values. The statement gets those that a listing shows, and any other that has not its default. */
export function decodeModifiers(set: ModifierSet): bool {
  const list = set.list;
  Statement.modifierCount = 0;
  let left = 0;
  for (let position = 0; position < list.length; position++) {
    left |= i32(valueAt(position) != list.at(position).silent) << position;
  }
  for (; left != 0; left &= left - 1) {
    const position = ctz(left);
    const modifier = list.at(position);
    const decode = modifier.decode;
    if (decode) setValue(position, evaluate(decode));
    const number = valueAt(position);
    if (number == modifier.fallback && number == modifier.unprinted) continue;
    if (!decodeModifier(modifier, position, number)) return false;
  }
  return true;
}
