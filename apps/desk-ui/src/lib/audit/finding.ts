/** What a check of the audit chain or the ledger has found. */
export interface Finding {
  readonly isSound: boolean;
  readonly headline: string;
  readonly detail: string;
}
