export const START_MS = Date.UTC(2026, 8, 1, 12);

export const snapshot = (ticker, yes, no, seq = 1) => ({
  type: 'orderbook_snapshot',
  sid: 1,
  seq,
  msg: { market_ticker: ticker, market_id: 'm-1', yes_dollars_fp: yes, no_dollars_fp: no },
});

/** 0.40 bid and 0.45 offered. The NO bid at 0.01 shows that the NO side is in NO prices. */
export const opening = (ticker, seq = 1) =>
  snapshot(
    ticker,
    [['0.4000', '10.00']],
    [
      ['0.0100', '1.00'],
      ['0.5500', '20.00'],
    ],
    seq,
  );

export const delta = (ticker, second, side, price, size, seq = 2) => ({
  type: 'orderbook_delta',
  sid: 1,
  seq,
  msg: {
    market_ticker: ticker,
    market_id: 'm-1',
    price_dollars: price,
    delta_fp: size,
    side,
    ts: new Date(START_MS + second * 1000).toISOString(),
    ts_ms: START_MS + second * 1000,
  },
});

export const subscribed = { type: 'subscribed', id: 1, msg: { channel: 'orderbook_delta', sid: 1 } };
