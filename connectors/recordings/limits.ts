const MIB = 1024 * 1024;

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
  /** Quote files are sorted in memory. These two cover all those read together. */
  heldLines: 2_000_000,
  heldBytes: 256 * MIB,
} as const;

export const describeCount = (count: number): string => count.toLocaleString('en-US');
export const describeBytes = (bytes: number): string => `${bytes / MIB} MiB`;
