/** Levenshtein's distance, or more than `limit` once that is certain. */
function distance(a: string, b: string, limit: number): number {
  if (Math.abs(a.length - b.length) > limit) return limit + 1;
  const row = Array.from({ length: b.length + 1 }, (_, column): number => column);
  for (let i = 1; i <= a.length; i++) {
    let diagonal = row[0];
    let least = (row[0] = i);
    for (let j = 1; j <= b.length; j++) {
      const changed = diagonal + (a.charCodeAt(i - 1) === b.charCodeAt(j - 1) ? 0 : 1);
      diagonal = row[j];
      row[j] = Math.min(changed, row[j] + 1, row[j - 1] + 1);
      least = Math.min(least, row[j]);
    }
    if (least > limit) return limit + 1;
  }
  return row[b.length];
}

/** The names that a mistyped one is closest to, up to four. */
export function nearest(name: string, candidates: Iterable<string>, limit: number = 2): string[] {
  let found: string[] = [];
  for (const candidate of candidates) {
    const apart = distance(name, candidate, limit);
    if (apart < limit) [found, limit] = [[], apart];
    if (apart === limit) found.push(candidate);
  }
  return found.slice(0, 4);
}
