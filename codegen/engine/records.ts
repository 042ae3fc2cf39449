/* The layout of the engine's records, read from its own source so that it is stated once. */

import { readFileSync } from 'node:fs';
import ts from 'typescript';

export interface Field {
  readonly name: string;
  /** `f64`, `i64`, `bool`, `u8`, or any other name for 32 bits. */
  readonly type: string;
  readonly offset: number;
}

export interface RecordLayout {
  readonly name: string;
  readonly size: number;
  readonly fields: readonly Field[];
}

const widthOf = (type: string): number => (type.endsWith('64') ? 8 : type === 'bool' || type === 'u8' ? 1 : 4);

function layoutOf(declaration: ts.ClassDeclaration, earlier: readonly RecordLayout[]): RecordLayout {
  const baseName = declaration.heritageClauses?.[0].types[0].getText();
  const base = earlier.find(({ name }): boolean => name === baseName);
  if (baseName && !base) throw new Error(`the layout of ${baseName} is not known`);
  let size = base?.size ?? 0;
  const fields = declaration.members.filter(ts.isPropertyDeclaration).map((member): Field => {
    const type = member.type!.getText();
    const width = widthOf(type);
    // AssemblyScript aligns each field to its size.
    const offset = Math.ceil(size / width) * width;
    size = offset + width;
    return { name: member.name.getText(), type, offset };
  });
  return { name: declaration.name!.text, size, fields: [...(base?.fields ?? []), ...fields] };
}

export const statementsOf = (file: string): readonly ts.Statement[] =>
  ts.createSourceFile(file, readFileSync(file, 'utf8'), ts.ScriptTarget.Latest, true).statements;

/** The exported `@unmanaged` classes of some files. A class comes after any that it extends. */
export function recordsIn(...files: readonly string[]): RecordLayout[] {
  const layouts: RecordLayout[] = [];
  for (const each of files.flatMap(statementsOf).filter(ts.isClassDeclaration)) {
    if (ts.getDecorators(each) && ts.getModifiers(each)?.length === 1) layouts.push(layoutOf(each, layouts));
  }
  return layouts;
}
