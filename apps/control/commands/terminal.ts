/** A title or a message can hold escape codes, which a terminal would obey. */
export const harmless = (text: string): string =>
  text.replaceAll(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, '\ufffd');

export const print = (...lines: string[]): void => console.log(harmless(lines.join('\n')));

export function printWarnings(warnings: readonly string[]): void {
  for (const warning of warnings) console.error(harmless(`warning: ${warning}`));
}

export function printTable(
  headings: readonly string[],
  rows: readonly (readonly (string | number | null)[])[],
  empty: string,
): void {
  if (rows.length === 0) return print(empty);
  const cells = [headings, ...rows].map((row) =>
    row.map((cell) => String(cell ?? '').replaceAll(/\s+/g, ' ')),
  );
  const widths = headings.map((_, column) =>
    cells.reduce((widest, row) => Math.max(widest, row[column]!.length), 0),
  );
  print(
    ...cells.map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column]!))
        .join('  ')
        .trimEnd(),
    ),
  );
}
