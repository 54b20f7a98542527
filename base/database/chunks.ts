/** Keeps a statement of wide rows under Postgres's limit of 65,535 parameters. */
const ROWS_PER_STATEMENT = 1_000;

/** Writes any number of rows, and makes no statement when there are none. */
export async function inChunks<Row>(
  rows: Iterable<Row>,
  write: (chunk: Row[]) => Promise<unknown>,
): Promise<void> {
  const all = [...rows];
  for (let start = 0; start < all.length; start += ROWS_PER_STATEMENT) {
    await write(all.slice(start, start + ROWS_PER_STATEMENT));
  }
}
