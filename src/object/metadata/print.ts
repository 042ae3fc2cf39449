/** From a note to the text of an `.amdgpu_metadata` block. */
import { decode } from '@msgpack/msgpack';
import { MetadataError } from './error';
import { packMetadata } from './pack';
import { readScalar } from './scalar';
import { MAX_METADATA_DEPTH, type MetadataNode } from './tree';
import { verifyMetadata } from './verify';

/** Text that means the same to YAML and to the assembler's lexer, which sees it first. All else is quoted. */
const HARMLESS = /^(?!\.end_|\.\.\.|-(?:$|[ -]))[\w.+-](?:[\w .*+-]*[\w.*+-])?$/;
/** JSON's strings are YAML's too, but for these. */
const UNPRINTABLE = /[\x7f-\xa0\u2028\u2029\ufeff\ufffe\uffff]/g;

const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
export const quoted = (text: string): string =>
  HARMLESS.test(text) ? text : JSON.stringify(text).replace(UNPRINTABLE, escaped);

/** Writes text, and builds the tree that the text will be read as. */
class Printer {
  text: string = '---';

  /** What follows a colon or a dash. `newLine` starts a line of its own content, and `first` its first line. */
  node(value: unknown, newLine: string, first: string): MetadataNode {
    if (typeof value !== 'object' || value === null) return this.scalar(value, ' ');
    // At two blanks a level, this keeps well within what the assembler reads.
    if (newLine.length > MAX_METADATA_DEPTH) throw new RangeError('the metadata is nested too deeply');
    return Array.isArray(value) ? this.list(value, newLine, first) : this.map(value, newLine, first);
  }

  private scalar(given: unknown, before: string): MetadataNode & { kind: 'scalar' } {
    const text = String(given ?? 'nil');
    const read = readScalar(text)!;
    const tag = given === null ? '!nil ' : typeof given === 'string' && read !== given ? '!str ' : '';
    this.text += before + tag + quoted(text);
    return { kind: 'scalar', at: 0, value: tag ? (given as string | null) : read, text };
  }

  private list(values: readonly unknown[], newLine: string, first: string): MetadataNode {
    if (values.every((value) => typeof value === 'number')) {
      this.text += ' [';
      const items = values.map((value, index) => this.scalar(value, index > 0 ? ', ' : ''));
      this.text += ']';
      return { kind: 'list', at: 0, items };
    }
    const items = values.map((value, index) => {
      this.text += `${index > 0 ? newLine : first}-`;
      return this.node(value, `${newLine}  `, ' ');
    });
    return { kind: 'list', at: 0, items };
  }

  private map(values: object, newLine: string, first: string): MetadataNode {
    const node: MetadataNode = { kind: 'map', at: 0, entries: new Map() };
    const inner = `${newLine}  `;
    for (const key of Object.keys(values)) {
      this.text += `${node.entries.size > 0 ? newLine : first}${quoted(key)}:`;
      node.entries.set(readScalar(key)!, this.node(values[key as keyof typeof values], inner, inner));
    }
    if (node.entries.size === 0) this.text += ' {}';
    return node;
  }
}

function noteOf(root: MetadataNode): Uint8Array | undefined {
  try {
    verifyMetadata(root);
  } catch (error) {
    if (error instanceof MetadataError) return undefined;
    throw error;
  }
  return packMetadata(root);
}

export interface PrintedMetadata {
  readonly yaml: string;
  /** The record that a block of it gives, if the assembler takes it. */
  readonly note: Uint8Array | undefined;
}

/** It gives nothing for malformed MessagePack. */
export function printMetadata(body: Uint8Array): PrintedMetadata | undefined {
  const printer = new Printer();
  let root: MetadataNode;
  try {
    root = printer.node(decode(body, { useBigInt64: true }), '\n', '\n');
  } catch {
    return undefined;
  }
  return { yaml: `${printer.text}\n...\n`, note: noteOf(root) };
}
