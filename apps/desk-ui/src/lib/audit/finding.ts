/** What a check of the audit chain or the ledger has found. */
export interface Finding {
  readonly isSound: boolean;
  readonly headline: string;
  readonly detail: string;
}

export function describeGaps(gaps: readonly { from: string; to: string }[]): string {
  const when = (at: string): string => new Date(at).toLocaleString();
  return gaps
    .map(({ from, to }) => `A restore lost what was recorded from ${when(from)} to ${when(to)}.`)
    .join(' ');
}
