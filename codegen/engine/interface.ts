/* What the engine exports, as JavaScript sees it. It is read from the engine's own source, so that it is stated once. */

import path from 'node:path';
import ts from 'typescript';
import * as protocol from '../../src/engine/protocol';
import { statementsOf } from './records';

function hostType(type: ts.TypeNode, isResult: boolean): string {
  const name = type.getText();
  if (name === 'void') return name;
  if (name === 'bool') return isResult ? 'Flag' : 'boolean';
  if (/^[iu]64$/.test(name)) return 'bigint';
  return /^[iuf]\d+$/.test(name) || name in protocol ? 'number' : 'Address';
}

function memberFor(name: string, statements: readonly ts.Statement[]): string {
  const declaration = statements.filter(ts.isFunctionDeclaration).find((each): boolean => each.name!.text === name);
  if (!declaration) return `readonly ${name}: WebAssembly.Global;`;
  // WebAssembly passes an optional parameter only with help, so the host always gets its default.
  const parameters = declaration.parameters
    .filter(({ initializer }): boolean => initializer === undefined)
    .map((each): string => `${each.name.getText()}: ${hostType(each.type!, false)}`);
  const comments = ts.getJSDocCommentsAndTags(declaration).map((each): string => `${each.getText()}\n`);
  return `${comments.join('')}${name}(${parameters.join(', ')}): ${hostType(declaration.type!, true)};`;
}

/** The members of an interface. The file exports its own functions, and others by `export { ... } from`. */
export function exportsOf(file: string): string[] {
  const own = statementsOf(file);
  return own.flatMap((statement): string[] => {
    if (ts.isFunctionDeclaration(statement)) return [memberFor(statement.name!.text, own)];
    if (!ts.isExportDeclaration(statement)) return [];
    const source = statementsOf(path.join(file, '..', `${(statement.moduleSpecifier as ts.StringLiteral).text}.ts`));
    return (statement.exportClause as ts.NamedExports).elements.map(({ name }): string => memberFor(name.text, source));
  });
}
