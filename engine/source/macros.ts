/* `.macro`, `.purgem`, `.exitm` and calls. */
import { LIMIT_MACRO_PARAMETERS, LIMIT_MACROS } from '../../generated/engine/constants';
import { COLON, COMMA, EQUALS } from '../../src/syntax/characters';
import { exceed, fail, quote, quoteMore } from '../base/faults';
import { allocate, create } from '../base/memory';
import { List } from '../base/tables';
import { countTerm } from '../expressions/terms';
import { Body, giveBack, Input, keepFrame, leave, spend } from '../syntax/input';
import { Name, nameOfToken } from '../syntax/names';
import {
  accept,
  atEndOfStatement,
  byteAt,
  Cursor,
  expectEndOfStatement,
  expectName,
  identifierEnd,
  isIdentifierStart,
  peek,
  spells,
  Token,
  tokenStart,
} from '../syntax/scanner';
import { forgetArguments, Syntax, takeArgument, takeCallArgument } from './arguments';
import { Block, expectBlock, Opening } from './blocks';
import { expand, fill, filling, searchBody, Template } from './template';

@unmanaged
class Parameter {
  name: Name;
  isRequired: bool;
  /** Whether it takes all the remaining arguments. */
  isRest: bool;
  fallback: usize;
  fallbackEnd: usize;
}

@unmanaged
export class Macro extends Body {
  name: Name;
  parameters: List<Parameter>;
  /** Without and with `.altmacro`, each made when it is first needed. */
  plain: Template | null;
  alternate: Template | null;
  expansions: i32;
}

export class Macros {
  static definitions: i32;
  static calls: i32;
}

/** The parameters of the macro that is being defined. */
const pending = memory.data(4 + 4 * LIMIT_MACRO_PARAMETERS, 4);

/** Marks a parameter that a call has not given: no text starts at this address. */
const NOT_GIVEN: usize = 0;
const NO_NAME = "expected identifier in '.macro' directive";

function failAbout(first: Name, second: Name, at: usize, message: string): void {
  first.quote();
  second.quote();
  fail(at, message);
}

function indexOf(macro: Macro, name: Name): i32 {
  const parameters = macro.parameters;
  let index = parameters.length - 1;
  while (index >= 0 && parameters.at(index).name != name) index--;
  return index;
}

function takeQualifier(parameter: Parameter, macro: Macro): void {
  const at = tokenStart();
  const end = isIdentifierStart(byteAt(at)) ? identifierEnd(at) : at;
  Cursor.at = end;
  parameter.isRequired = spells(at, end, 'req');
  parameter.isRest = spells(at, end, 'vararg');
  if (parameter.isRequired || parameter.isRest) return;
  const missing = "missing parameter qualifier for '{}' in macro '{}': there are :req and :vararg";
  const invalid = "{} is not a valid parameter qualifier for '{}' in macro '{}': there are :req and :vararg";
  if (end > at) quote(at, end);
  failAbout(parameter.name, macro.name, at, end > at ? invalid : missing);
}

function takeParameter(macro: Macro, at: usize): Parameter {
  countTerm(at);
  expectName(NO_NAME);
  const parameter = create<Parameter>();
  const name = (parameter.name = nameOfToken());
  if (indexOf(macro, name) >= 0) failAbout(macro.name, name, at, "macro '{}' has multiple parameters named '{}'");
  if (accept(COLON)) takeQualifier(parameter, macro);
  if (accept(EQUALS)) {
    forgetArguments();
    takeArgument();
    const size = Token.end - Token.start;
    parameter.fallback = allocate(size);
    parameter.fallbackEnd = parameter.fallback + size;
    memory.copy(parameter.fallback, Token.start, size);
  }
  return parameter;
}

function takeSignature(): Macro {
  expectName(NO_NAME);
  const macro = create<Macro>();
  macro.name = nameOfToken();
  const parameters = (macro.parameters = changetype<List<Parameter>>(pending));
  parameters.length = 0;
  for (accept(COMMA); !atEndOfStatement(); accept(COMMA)) {
    const at = Cursor.at;
    const count = parameters.length;
    if (count > 0 && parameters.at(count - 1).isRest) {
      parameters.at(count - 1).name.quote();
      fail(at, "Vararg parameter '{}' should be the last one");
    }
    if (count == LIMIT_MACRO_PARAMETERS) exceed(at, 'too many parameters', count);
    parameters.push(takeParameter(macro, at));
  }
  macro.parameters = parameters.copy();
  return macro;
}

export function takeMacroBody(): Body {
  const body = expectBlock(Block.macro, "no matching '.endmacro' in definition");
  expectEndOfStatement("unexpected token in '.endm' directive");
  return body;
}

export function defineMacro(at: usize): void {
  Opening.block = Block.macro;
  Opening.at = at;
  const macro = takeSignature();
  memory.copy(changetype<usize>(macro), changetype<usize>(takeMacroBody()), offsetof<Body>());
  if (macro.name.macro) {
    macro.name.quote();
    fail(at, "macro '{}' is already defined");
  }
  if (++Macros.definitions > LIMIT_MACROS) exceed(at, 'too many macro definitions', LIMIT_MACROS);
  keepFrame();
  macro.name.macro = changetype<usize>(macro);
}

export function purgeMacro(at: usize): void {
  expectName("expected identifier in '.purgem' directive");
  const name = nameOfToken();
  expectEndOfStatement();
  if (!name.macro) {
    name.quote();
    fail(at, "macro '{}' is not defined");
  }
  name.macro = 0;
}

/** Leaves the innermost macro or loop, and any file that it has included. The token is the directive. */
export function exitExpansion(at: usize): void {
  if (Input.frame.macroDepth == 0) {
    quote(Token.start, Token.end);
    fail(at, "unexpected '{}' in file, no current macro definition");
  }
  expectEndOfStatement();
  let left = leave();
  while (!left.title) left = leave();
  if (left.loop) giveBack(left.loop);
  Input.conditionDepth = min(Input.conditionDepth, left.conditionDepth);
}

/** Whether `name=` is next. */
function atKeyword(): bool {
  if (!isIdentifierStart(peek())) return false;
  const start = Cursor.at;
  Cursor.at = identifierEnd(start);
  const isKeyword = peek() == EQUALS && byteAt(Cursor.at + 1) != EQUALS;
  Cursor.at = start;
  return isKeyword;
}

/** Takes `name=`, and returns that parameter's index. */
function takeKeyword(macro: Macro): i32 {
  const at = Cursor.at;
  expectName('expected identifier');
  const name = nameOfToken();
  const index = indexOf(macro, name);
  if (index < 0) failAbout(name, macro.name, at, "parameter named '{}' does not exist for macro '{}'");
  accept(EQUALS);
  return index;
}

function failTooMany(macro: Macro): void {
  const at = tokenStart();
  const parameters = macro.parameters;
  macro.name.quote();
  quote(0, 0);
  for (let index = 0; index < parameters.length; index++) {
    const name = parameters.at(index).name;
    quoteMore(name.start, name.start + name.length);
  }
  if (parameters.length == 0) fail(at, "too many positional arguments: '{}' takes none");
  fail(at, "too many positional arguments: '{}' takes {}");
}

function takeArguments(macro: Macro): void {
  const parameters = macro.parameters;
  forgetArguments();
  for (let index = 0; index < parameters.length; index++) filling(index).start = NOT_GIVEN;
  let byKeyword = false;
  for (let position = 0; !atEndOfStatement(); position++) {
    const at = Cursor.at;
    if (position == parameters.length) failTooMany(macro);
    let index = position;
    if (atKeyword()) {
      index = takeKeyword(macro);
      byKeyword = true;
    } else if (byKeyword) fail(at, 'cannot mix positional and keyword arguments');
    if (takeCallArgument(parameters.at(position).isRest)) {
      // An empty string may not have been given any room.
      if (Token.end == Token.start) fill(index, at, at);
      else fill(index, Token.start, Token.end);
    }
    if (accept(COMMA) && position + 1 == parameters.length) failTooMany(macro);
  }
  for (let index = 0; index < parameters.length; index++) {
    if (filling(index).start != NOT_GIVEN) continue;
    const parameter = parameters.at(index);
    if (parameter.isRequired) {
      failAbout(parameter.name, macro.name, Cursor.at, "missing value for required parameter '{}' in macro '{}'");
    }
    spend(0, parameter.fallbackEnd - parameter.fallback + 1, Cursor.at);
    fill(index, parameter.fallback, parameter.fallbackEnd);
  }
}

function makeTemplate(macro: Macro): Template {
  const parameters = macro.parameters;
  const hasParameters = parameters.length > 0;
  for (let index = 0; index < parameters.length; index++) parameters.at(index).name.parameter = index + 1;
  const template = changetype<Template>(allocate(searchBody(macro, hasParameters, true, null)));
  searchBody(macro, hasParameters, true, template);
  for (let index = 0; index < parameters.length; index++) parameters.at(index).name.parameter = 0;
  if (Syntax.alternate) macro.alternate = template;
  else macro.plain = template;
  return template;
}

export function callMacro(macro: Macro, at: usize): void {
  takeArguments(macro);
  const template = Syntax.alternate ? macro.alternate : macro.plain;
  expand(macro, template ? template : makeTemplate(macro), macro.name, at, Macros.calls++, macro.expansions++);
}
