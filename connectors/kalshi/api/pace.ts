export const defaultPace = {
  requestTimeoutMs: 10_000,
  /** Anonymous limits are unpublished, and have been met at one or two calls a second. */
  anonymousCallsPerSecond: 1,
  /** The balance has a limit of its own, with no burst. */
  balanceCallsPerSecond: 0.9,
  bookPollMs: 3_000,
  marketRefreshMs: 30_000,
  exchangeStatusMs: 15_000,
  /** Kalshi pings every ten seconds. */
  silenceMsMax: 30_000,
  /** How long an answer to a socket command may take. */
  answerMsMax: 5_000,
  /** Between two reads of a record that may trail a write. */
  rereadMs: 400,
};

export type Pace = Readonly<typeof defaultPace>;
