import type { Finding } from '../analysis';

/** What goes wrong, and the instructions to add. */
export function describeFinding({ message, remedy }: Finding): string {
  const counts = new Map<string, number>();
  for (const line of remedy.split('\n')) counts.set(line, (counts.get(line) ?? 0) + 1);
  const lines = Array.from(counts, ([line, count]): string => (count === 1 ? `'${line}'` : `'${line}' ${count} times`));
  return `${message}; add ${lines.join(' and ')} before it`;
}
