const TEXT = String.raw`"([\w.:-]*)"`;
const WHOLE = String.raw`(0|-?[1-9]\d{0,14})`;

const DELTA = new RegExp(
  String.raw`^\{"type":"orderbook_delta","sid":${WHOLE},"seq":${WHOLE},"msg":\{"market_ticker":${TEXT},` +
    String.raw`"market_id":"[\w-]*",(?:"price":[1-9]\d?,)?"price_dollars":${TEXT},(?:"delta":-?[1-9]\d*,)?` +
    String.raw`"delta_fp":${TEXT},"side":${TEXT},"ts":${TEXT}(?:,"ts_ms":${WHOLE})?\}\}$`,
);

/**
 * `JSON.parse` for Kalshi's frames. Nine in ten are deltas written just alike, and picking out the fields
 * that the mapper reads is several times quicker. Any other text is parsed in full.
 */
export function parseKalshiFrame(text: string): unknown {
  const match = DELTA.exec(text);
  if (!match) return JSON.parse(text);
  return {
    type: 'orderbook_delta',
    sid: Number(match[1]),
    seq: Number(match[2]),
    msg: {
      market_ticker: match[3],
      price_dollars: match[4],
      delta_fp: match[5],
      side: match[6],
      ts: match[7],
      ts_ms: match[8] === undefined ? undefined : Number(match[8]),
    },
  };
}
