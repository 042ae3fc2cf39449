/* The problems of a source with pasted text, at the places where that is written. */

import { groupBy } from '../../core/group';
import { bytesInComment } from '../../disassembler/hex/listing';
import type { OpenSource } from '../answers';
import type { Fragment } from '../fragments';
import { byPosition, extentAt, type Problem } from '../problems';
import type { Location } from '../text';
import type { Remark } from './decoding';
import { decodedAt, type Translation, writtenPosition } from './translation';

/** Whether these are the bytes that a line's comment has; undefined if it has none. */
export function agreesWithComment(text: string, bytes: Uint8Array): boolean | undefined {
  const stated = bytesInComment(text)?.bytes;
  return stated && stated.length === bytes.length && stated.every((byte, at) => (byte ?? bytes[at]) === bytes[at]);
}

/** What is wrong with the hex that the assembler comes to, and with the comments of a listing. */
function remarksOn({ lines, remarks }: Translation, fragments: readonly Fragment[], processor: string): Remark[] {
  const byLine = groupBy(fragments, ({ line }) => line);
  const differences = [...byLine].flatMap(([line, [{ bytes, pasted }, second]]): Remark[] => {
    if (second || pasted?.text !== undefined || agreesWithComment(lines[line], bytes) !== false) return [];
    const { column, length } = bytesInComment(lines[line])!;
    const shown = Array.from(bytes.subarray(0, 32), (byte) => byte.toString(16).padStart(2, '0')).join(' ');
    const message = `on ${processor} this line is ${shown}, and not the hex in its comment: it is from another processor, or was changed`;
    return [{ line, character: column - 1, length, severity: 'warning', message }];
  });
  return [...remarks.filter(({ line }): boolean => byLine.has(line)), ...differences];
}

export function problemsIn(translation: Translation, translated: OpenSource): Problem[] {
  const { lines, rewritten } = translation;
  const { file } = translated;
  const locateToken = ({ line, character, length }: Omit<Remark, 'severity' | 'message'>): Location => {
    const [start, end] = length === undefined ? extentAt(lines[line], character) : [character, character + length];
    return { file, range: { start: { line, character: start }, end: { line, character: end } } };
  };
  const carried = <Found extends Location>(location: Found): Found => {
    const { start, end } = location.range;
    const found = location.file === file ? rewritten.get(start.line) : undefined;
    if (!found) return location;
    if (found.kind === 'branch')
      return {
        ...location,
        range: { start: writtenPosition(translation, start), end: writtenPosition(translation, end) },
      };
    const within = found.kind === 'hex' && decodedAt(found, start.character);
    return { ...location, ...locateToken(within ? within.position : { line: start.line, character: 0 }) };
  };
  const ofRemark = (remark: Remark): Problem => ({
    ...locateToken(remark),
    severity: remark.severity,
    message: remark.message,
    code: undefined,
    origin: undefined,
    isOutermost: true,
    producer: undefined,
    related: [],
    diagnostic: undefined,
  });
  const ofAssembler = translated.problems.map((problem): Problem => {
    const found = problem.file === file ? rewritten.get(problem.range.start.line) : undefined;
    if (found?.kind === 'remark') return ofRemark(found.remark);
    const { producer, related } = problem;
    return { ...carried(problem), producer: producer && carried(producer), related: related.map(carried) };
  });
  const remarks = remarksOn(translation, translated.fragments(), translated.target!.processor);
  return [...remarks.map(ofRemark), ...ofAssembler].sort(byPosition);
}
