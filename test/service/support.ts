import { type Fix, type Location, openSource, type Place, type SourceOptions } from '../../src/service';

export type Files = Record<string, string>;

const CURSOR = '‸';
const offsetIn = (text: string, { line, character }: { line: number; character: number }) =>
  text
    .split(/(?<=\n|\r(?!\n))/)
    .slice(0, line)
    .join('').length + character;

/** Opens `main.s`, for gfx1100 unless told otherwise. `‸` in any file is the cursor. */
export async function open(given: string | Files, options: SourceOptions = {}) {
  const files: Files = typeof given === 'string' ? { 'main.s': given } : { ...given };
  let cursor!: Place;
  for (const [file, text] of Object.entries(files)) {
    if (!text.includes(CURSOR)) continue;
    const lines = text.slice(0, text.indexOf(CURSOR)).split(/\r\n?|\n/);
    cursor = { file, line: lines.length - 1, character: lines.at(-1)!.length };
    files[file] = text.replace(CURSOR, '');
  }
  const source = await openSource(files['main.s'], {
    file: 'main.s',
    target: 'gfx1100',
    include: (name) => files[name],
    ...options,
  });
  const textAt = ({ file, range }: Location) =>
    files[file].slice(offsetIn(files[file], range.start), offsetIn(files[file], range.end));
  /** `main.s:3 v1`, with lines from 1. */
  const show = (location: Location) => `${location.file}:${location.range.start.line + 1} ${textAt(location)}`;
  function apply({ edits }: Fix): Files {
    const edited = { ...files };
    for (const { file, range, text } of edits.toReversed())
      edited[file] =
        edited[file].slice(0, offsetIn(files[file], range.start)) +
        text +
        edited[file].slice(offsetIn(files[file], range.end));
    return edited;
  }
  return { source, cursor, files, show, apply };
}
