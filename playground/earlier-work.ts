/** Copies of edited sources that something has replaced, and their menu. None is dropped unless the user agrees. */
import { counted } from '../src/core/wording';
import { Menu } from './menu';
import { read, write } from './storage';
import type { Work } from './work';

interface EarlierWork extends Work {
  /** When it was replaced, as `Date.now` counts. */
  readonly time: number;
}

const KEY = 'amdgpu-encoder.earlier';
const MOST_CHARACTERS = 80;

const menu = new Menu('earlier');

/** The newest comes first. */
const stored = (): EarlierWork[] => read('localStorage', KEY);
const store = (all: readonly EarlierWork[]): boolean => write('localStorage', KEY, all);

const linesOf = (source: string): string[] =>
  Array.from(source.matchAll(/\S.*/g), ([line]) => line.slice(0, MOST_CHARACTERS).trimEnd());

/** The largest go first, since one of them makes room for many. Nothing if the entry does not fit even alone. */
function toDropFor(entry: EarlierWork, others: readonly EarlierWork[]): EarlierWork[] | undefined {
  const bySize = others.toSorted((one, other) => other.source.length - one.source.length || one.time - other.time);
  const before = stored();
  for (let count = 1; count <= bySize.length; count++) {
    // A store tells how much room it has only by refusing.
    if (!store([entry, ...bySize.slice(count)])) continue;
    store(before);
    return bySize.slice(0, count);
  }
  return undefined;
}

/** Keeps work that is about to be replaced, and asks where that or older work would be lost. */
export function keep(work: Work): 'kept' | 'not kept' | 'cancelled' {
  if (work.isPristine || work.source.trim() === '') return 'not kept';
  const entry = { ...work, time: Date.now() };
  const others = (): EarlierWork[] => stored().filter(({ source }) => source !== work.source);
  if (store([entry, ...others()])) return 'kept';
  const dropped = toDropFor(entry, others());
  if (dropped) {
    const names = dropped.map(({ fileName, source }) => fileName ?? linesOf(source)[0]).join('\n');
    if (
      !confirm(
        `To keep a copy of the present source, the browser has to drop this earlier work:\n\n${names}\n\nDrop it?`,
      )
    )
      return 'cancelled';
    // Another tab may have added to the list meanwhile.
    if (store([entry, ...others().filter(({ source }) => !dropped.some((each) => each.source === source))]))
      return 'kept';
  }
  return confirm('The browser cannot keep a copy of the present source. Replace it anyway?') ? 'not kept' : 'cancelled';
}

/** Its first line, and where another entry starts alike, the first line that differs. */
function titleOf(lines: readonly string[], all: readonly (readonly string[])[]): string {
  const twin = all.find((other) => other !== lines && other[0] === lines[0]);
  const telling = twin && lines.find((line, index) => line !== twin[index]);
  return telling ? `${lines[0]} … ${telling}` : lines[0];
}

export function offerEarlierWork(choose: (work: Work) => void): void {
  const all = stored();
  const lines = all.map(({ source }) => linesOf(source));
  const items = all.map((work, index) => {
    const { time, fileName, objectName, processor, source } = work;
    const when = new Date(time).toLocaleString(undefined, { dateStyle: 'short', timeStyle: 'medium' });
    const details = [fileName, objectName ?? processor, counted(source.trimEnd().split('\n').length, 'line'), when];
    return {
      title: titleOf(lines[index], lines),
      detail: details.filter(Boolean).join(' · '),
      choose: () => choose(work),
    };
  });
  menu.offer('Earlier work', items);
}
