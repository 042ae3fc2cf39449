import type { Finding } from '.';

/** What goes wrong, and the instructions to add. */
export function describeFinding({ message, remedy }: Finding): string {
  if (remedy === '') return message;
  const counts: [line: string, count: number][] = [];
  for (const line of remedy.split('\n')) {
    if (counts.at(-1)?.[0] === line) counts.at(-1)![1]++;
    else counts.push([line, 1]);
  }
  const lines = counts.map(([line, count]): string => (count === 1 ? `'${line}'` : `'${line}' ${count} times`));
  return `${message}; add ${lines.join(' and ')} before it`;
}
