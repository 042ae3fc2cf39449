/** Metadata as llvm-mc lists it: in the note's order, with one item a line. */
import { compareKeys } from './pack';
import { quoted } from './print';
import { readScalar, type Scalar } from './scalar';
import type { MetadataNode } from './tree';

/** It means the same between single quotation marks, to YAML and to the assembler. */
const SIMPLE = /^[\w @%:,()<>=+-]*$/;

function scalarText(value: Scalar): string {
  if (value === null) return '!nil nil';
  if (typeof value === 'number') return `!float ${Object.is(value, -0) ? '-0' : value}`;
  if (typeof value !== 'string') return String(value);
  const text = quoted(value);
  return (readScalar(value) === value ? '' : '!str ') + (text !== value && SIMPLE.test(value) ? `'${value}'` : text);
}

/** What follows a colon or a dash. `newLine` starts a line of its content, and `first` the first of those. */
function nodeText(node: MetadataNode, newLine: string, first: string): string {
  if (node.kind === 'scalar') return ` ${scalarText(node.value)}`;
  const inner = `${newLine}  `;
  const lines =
    node.kind === 'list'
      ? node.items.map((item) => `-${nodeText(item, inner, ' ')}`)
      : [...node.entries.keys()]
          .sort(compareKeys)
          .map((key) => `${scalarText(key)}:${nodeText(node.entries.get(key)!, inner, inner)}`);
  return lines.length > 0 ? first + lines.join(newLine) : node.kind === 'list' ? ' []' : ' {}';
}

export const listMetadata = (root: MetadataNode): string => `---${nodeText(root, '\n', '\n')}\n...\n`;
