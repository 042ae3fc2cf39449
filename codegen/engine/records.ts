/* The layout of the engine's records and the shapes of its imports, read from its own source so that each is stated once. */

import { readFileSync } from 'node:fs';
import ts from 'typescript';

export interface Field {
  readonly name: string;
  /** `f64`, `i64`, or any other name for 32 bits. */
  readonly type: string;
  readonly offset: number;
}

export interface RecordLayout {
  readonly name: string;
  readonly size: number;
  readonly fields: readonly Field[];
}

function layoutOf(declaration: ts.ClassDeclaration): RecordLayout {
  let size = 0;
  const fields = declaration.members.filter(ts.isPropertyDeclaration).map((member): Field => {
    const type = member.type!.getText();
    const width = type.endsWith('64') ? 8 : 4;
    // AssemblyScript aligns each field to its size.
    const offset = Math.ceil(size / width) * width;
    size = offset + width;
    return { name: member.name.getText(), type, offset };
  });
  return { name: declaration.name!.text, size, fields };
}

const statementsOf = (file: string): readonly ts.Statement[] =>
  ts.createSourceFile(file, readFileSync(file, 'utf8'), ts.ScriptTarget.Latest, true).statements;

export const functionsDeclaredIn = (file: string): { name: string; count: number }[] =>
  statementsOf(file)
    .filter(ts.isFunctionDeclaration)
    .map(({ name, parameters }) => ({ name: name!.text, count: parameters.length }));

/** The exported `@unmanaged` classes of a file. Their fields have 32 or 64 bits. */
export function recordsIn(file: string): RecordLayout[] {
  return statementsOf(file)
    .filter(ts.isClassDeclaration)
    .filter((each): boolean => ts.getDecorators(each) !== undefined && ts.getModifiers(each)?.length === 1)
    .map(layoutOf);
}
