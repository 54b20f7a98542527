export type Cell = string | number | boolean | null | undefined;

const NUMBER = /^-?\d+(\.\d+)?$/;
/** Spreadsheets skip leading space, and some read the full-width forms as a formula too. */
const FORMULA = /^(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/;

/** The library's own guard would also turn every negative amount into text. */
const asText = (text: string): string => (FORMULA.test(text) && !NUMBER.test(text) ? `'${text}` : text);

/** Rows for a spreadsheet, in which no text can act as a formula. */
export async function csvLines(rows: readonly (readonly Cell[])[]): Promise<string> {
  const { stringify } = await import('csv-stringify/sync');
  // Where the list separator is a semicolon or a tab, an unquoted one would start a new cell.
  return stringify([...rows], {
    record_delimiter: 'windows',
    quoted_match: /[;\t\r\n]/,
    cast: { string: asText, boolean: String },
  });
}
