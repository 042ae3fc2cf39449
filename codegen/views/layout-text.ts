/* Breaks lines where Prettier does not: in comments. And as it would in the few shapes that make up most generated code. */

import { comment } from './source-text';

export const LINE_WIDTH = 120;

/** Breaks a text at its spaces, or at another separator, which stays at the end of its line. */
export function wrapped(text: string, width: number, separator: string = ' '): string[] {
  const lines: string[] = [];
  for (const part of text.split(separator)) {
    const longer = `${lines.at(-1)}${separator}${part}`;
    if (lines.length > 0 && longer.length < width) lines[lines.length - 1] = longer;
    else {
      if (lines.length > 0) lines[lines.length - 1] += separator.trimEnd();
      lines.push(part);
    }
  }
  return lines;
}

/** A doc comment of some sentences. Where they take more than one line, each starts its own. */
export function docComment(sentences: readonly string[], indent: string = ''): string {
  const texts = sentences.map((each): string => comment(each).trim()).filter(Boolean);
  const line = `/** ${texts.join(' ')} */`;
  if (indent.length + line.length <= LINE_WIDTH) return line;
  const lines = texts.flatMap((each): string[] => wrapped(each, LINE_WIDTH - indent.length - ' * '.length));
  return ['/**', ...lines.map((each): string => ` * ${each}`), ' */'].join(`\n${indent}`);
}

export const lineComment = (text: string, indent: string): string =>
  wrapped(comment(text), LINE_WIDTH - indent.length - '// '.length)
    .map((line): string => `// ${line}`)
    .join(`\n${indent}`);

export const fits = (line: string): boolean => line.length <= LINE_WIDTH;

/** Parameters or arguments with what stands around them: on one line, or else on one each. */
export function listLines(indent: string, before: string, items: readonly string[], after: string): string {
  const line = `${indent}${before}${items.join(', ')}${after}`;
  if (fits(line)) return line;
  return [indent + before, ...items.map((item): string => `${indent}  ${item},`), indent + after].join('\n');
}
