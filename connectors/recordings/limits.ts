const MIB = 1024 * 1024;
const GIB = 1024 * MIB;

/** What a recording may ask of memory and time. `docs/recordings.md` states each of them. */
export const limits = {
  files: 5_000,
  marketsPerFile: 100_000,
  /** A Polymarket subscription opens with all its books on one line. */
  lineBytes: 16 * MIB,
  /** How far into a file its format is looked for. */
  openingLines: 200,
  /** Messages wait in memory for the next one that has a time. */
  untimedMessages: 50_000,
  untimedBytes: 64 * MIB,
  /** Real recordings unpack to some 20 times their size, and one line repeated to over 250. */
  gzipRatio: 200,
  gzipRatioFromBytes: 32 * MIB,
  fileBytes: 64 * GIB,
  /** A table is sorted through a temporary file. */
  tableBytes: GIB,
  /** A table's distinct titles, events and rules are kept in memory. */
  termsBytes: 64 * MIB,
  /** For what is held in memory whole: lists of markets, series and forecasts. */
  heldLines: 2_000_000,
  heldBytes: 256 * MIB,
} as const;

export const describeCount = (count: number): string => count.toLocaleString('en-US');
export const describeBytes = (bytes: number): string =>
  bytes < GIB ? `${bytes / MIB} MiB` : `${bytes / GIB} GiB`;
