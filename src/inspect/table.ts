/** Lines of text whose cells stand in columns. */
export function columns(rows: readonly (readonly string[])[], indent: string = ''): string {
  const widths = rows[0]?.map((_, column): number => Math.max(...rows.map((row): number => row[column].length)));
  const line = (row: readonly string[]): string =>
    row.map((cell, column): string => cell.padEnd(widths[column])).join('  ');
  return rows.map((row): string => `${indent}${line(row).trimEnd()}\n`).join('');
}

/** An indented line, or nothing where both lists are empty. */
export function useLine(reads: readonly string[], writes: readonly string[]): string {
  const parts = Object.entries({ reads, writes }).flatMap(([verb, names]) =>
    names.length > 0 ? `${verb} ${names.join(', ')}` : [],
  );
  return parts.length > 0 ? `  ${parts.join('; ')}\n` : '';
}
