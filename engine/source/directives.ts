/* The directives that the engine runs itself: those that steer what is read, and those that kernels have thousands of. */
import { findName, inLowerCase, Name, nameOfString } from '../syntax/names';

export enum Directive {
  none,
  // Each of these opens a conditional.
  ifTrue,
  ifZero,
  ifNotNegative,
  ifPositive,
  ifNotPositive,
  ifNegative,
  ifBlank,
  ifNotBlank,
  ifSameText,
  ifOtherText,
  ifSameString,
  ifOtherString,
  ifDefined,
  ifUndefined,
  elseIf,
  otherwise,
  endIf,
  macro,
  endMacro,
  exitMacro,
  purgeMacro,
  alternateOn,
  alternateOff,
  repeat,
  repeatForEach,
  repeatForCharacters,
  endRepeat,
  end,
  set,
  setOnce,
  bytes1,
  bytes2,
  bytes4,
  bytes8,
}

const MOST_NAMES = 64;
const names = memory.data(4 * MOST_NAMES);
let count = 0;

function declare(text: string, directive: Directive): void {
  const name = nameOfString(text);
  name.directive = directive;
  store<Name>(names + 4 * count++, name);
}

export function declareDirectives(): void {
  count = 0;
  declare('.if', Directive.ifTrue);
  declare('.ifne', Directive.ifTrue);
  declare('.ifeq', Directive.ifZero);
  declare('.ifge', Directive.ifNotNegative);
  declare('.ifgt', Directive.ifPositive);
  declare('.ifle', Directive.ifNotPositive);
  declare('.iflt', Directive.ifNegative);
  declare('.ifb', Directive.ifBlank);
  declare('.ifnb', Directive.ifNotBlank);
  declare('.ifc', Directive.ifSameText);
  declare('.ifnc', Directive.ifOtherText);
  declare('.ifeqs', Directive.ifSameString);
  declare('.ifnes', Directive.ifOtherString);
  declare('.ifdef', Directive.ifDefined);
  declare('.ifndef', Directive.ifUndefined);
  declare('.ifnotdef', Directive.ifUndefined);
  declare('.elseif', Directive.elseIf);
  declare('.else', Directive.otherwise);
  declare('.endif', Directive.endIf);
  declare('.macro', Directive.macro);
  declare('.endm', Directive.endMacro);
  declare('.endmacro', Directive.endMacro);
  declare('.exitm', Directive.exitMacro);
  declare('.purgem', Directive.purgeMacro);
  declare('.altmacro', Directive.alternateOn);
  declare('.noaltmacro', Directive.alternateOff);
  declare('.rept', Directive.repeat);
  declare('.rep', Directive.repeat);
  declare('.irp', Directive.repeatForEach);
  declare('.irpc', Directive.repeatForCharacters);
  declare('.endr', Directive.endRepeat);
  declare('.end', Directive.end);
  declare('.set', Directive.set);
  declare('.equ', Directive.set);
  declare('.equiv', Directive.setOnce);
  declare('.byte', Directive.bytes1);
  declare('.dc.b', Directive.bytes1);
  declare('.short', Directive.bytes2);
  declare('.2byte', Directive.bytes2);
  declare('.value', Directive.bytes2);
  declare('.dc', Directive.bytes2);
  declare('.dc.w', Directive.bytes2);
  declare('.long', Directive.bytes4);
  declare('.int', Directive.bytes4);
  declare('.4byte', Directive.bytes4);
  declare('.dc.l', Directive.bytes4);
  declare('.quad', Directive.bytes8);
  declare('.8byte', Directive.bytes8);
  declare('.dc.a', Directive.bytes8);
}

/** For the host, which suggests the nearest to a misspelt one. */
export function directiveName(index: i32): Name | null {
  return index < count ? load<Name>(names + 4 * index) : null;
}

/** A directive's name is looked up in any case. */
export function findIgnoringCase(start: usize, end: usize): Name | null {
  const name = findName(start, end);
  if (name && name.directive != Directive.none) return name;
  const lowered = inLowerCase(start, end);
  return lowered ? findName(lowered, lowered + end - start) : name;
}

export function directiveAt(start: usize, end: usize): Directive {
  const name = findIgnoringCase(start, end);
  return name ? name.directive : Directive.none;
}
