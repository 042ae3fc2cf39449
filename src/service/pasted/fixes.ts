/* Carries a fix from the translation of a source over to the text as it is written. */

import type { Assembly } from '../assembly';
import type { Fix } from '../fixes/fix';
import { hasSameCode } from '../fixes/same-code';
import { SourceText, type Splice, type TextEdit } from '../text';
import { decodedAt, Translation, writtenPosition } from './translation';

function writtenEdit(translation: Translation, lineBreak: string, { file, range, text }: TextEdit): TextEdit {
  const found = translation.rewritten.get(range.start.line);
  if (found?.kind !== 'hex') {
    const [start, end] = [range.start, range.end].map((position) => writtenPosition(translation, position));
    return { file, range: { start, end }, text };
  }
  // The edit splits a list of numbers, so its last line is the directive that goes on with that list.
  const inserted = text.slice(0, text.lastIndexOf(lineBreak)).trim() + lineBreak;
  const { position, startsLine } = decodedAt(found, range.end.character) ?? found.decoded[0];
  const start = startsLine ? { line: position.line, character: 0 } : position;
  return { file, range: { start, end: start }, text: startsLine ? inserted : lineBreak + inserted };
}

const splicesOf = (source: SourceText, edits: readonly TextEdit[]): Splice[] =>
  edits.map(({ range, text }) => ({
    source,
    start: source.offsetAt(range.start),
    end: source.offsetAt(range.end),
    text,
  }));

/** It is declined unless the edited text reads as the same code as the edited translation. */
export function writtenFix(written: SourceText, translation: Translation, assembly: Assembly, fix: Fix): Fix {
  const { main } = assembly.project;
  const own = fix.edits.filter(({ file }): boolean => file === main.file);
  if (own.length === 0) return fix;
  const edits = own.map((edit) => writtenEdit(translation, main.lineBreak, edit));
  const { text } = new Translation(assembly.set, new SourceText(main.file, written.spliced(splicesOf(written, edits))));
  const wanted = assembly.run({}, splicesOf(main, own));
  const got = assembly.run({}, [{ source: main, start: 0, end: main.text.length, text }]);
  if (got.ok === wanted.ok && wanted.object() && hasSameCode(got.object(), wanted.object()!))
    return { ...fix, edits: [...edits, ...fix.edits.filter(({ file }): boolean => file !== main.file)] };
  const { line } = (edits.find(({ range }): boolean => range.start.character > 0) ?? edits[0]).range.start;
  const refusal = `it belongs within the hex of line ${line + 1}, which would read as other bytes if it were split there`;
  return { title: fix.title, edits: [], refusal };
}
