/** How the venue is behaving. Where the real one is known to vary, each of its ways can be chosen. */
export interface Conditions {
  /** A country code. Orders from a blocked region get 403, while reads still work. */
  blockedRegion: string | undefined;
  trading: 'open' | 'cancel-only' | 'disabled';
  /** The address may only reduce positions. */
  closedOnly: boolean;
  /** The real venue lets only listed addresses trade without a wallet contract. */
  eoaAllowed: boolean;
  /** What `/version` answers. Orders are refused unless it is 2. */
  serviceVersion: number;
  /** How far the venue's clock runs ahead of this machine's. */
  clockAheadMs: number;
  /** The answer for an order that is not found. `rotating` takes the other three in turn. */
  missingOrder: 'null' | 'empty' | 'not-found' | 'rotating';
  finishedOrders: 'shown' | 'missing';
  /** Whether a killed FOK or FAK order gets a 400, or a 200 with `success: true` and an `errorMsg`. */
  killedReply: 'error' | 'success';
  /** Puts `ORDER_STATUS_` and `TRADE_STATUS_` before the statuses of REST replies. */
  statusPrefixes: boolean;
  /** The most rows on a page of any list. */
  pageSizeMax: number;
  /** From a match until its trade is confirmed or has failed. */
  confirmMs: number;
  /** The silence after which a key's orders are cancelled, once it has sent a heartbeat. */
  heartbeatMs: number;
  /** From a result until winnings become cash by themselves. Undefined leaves it to `control.redeem`. */
  redeemAfterMs: number | undefined;
  /** On the venue's clock. `control.restartEngine` sets both. */
  restartingUntilMs: number;
  postOnlyUntilMs: number;
}

export function usualConditions(moving: boolean): Conditions {
  return {
    blockedRegion: undefined,
    trading: 'open',
    closedOnly: false,
    eoaAllowed: true,
    serviceVersion: 2,
    clockAheadMs: 0,
    missingOrder: 'rotating',
    finishedOrders: 'shown',
    killedReply: 'error',
    statusPrefixes: false,
    pageSizeMax: 100,
    confirmMs: 900,
    heartbeatMs: 10_000,
    redeemAfterMs: moving ? 45_000 : undefined,
    restartingUntilMs: 0,
    postOnlyUntilMs: 0,
  };
}
