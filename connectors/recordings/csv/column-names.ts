/**
 * Each field, and the headers that are taken for it besides its own name. An earlier group wins over a later
 * one, and two headers of one group are ambiguous.
 */
export const synonyms = {
  time: [
    ['ts', 'timestamp', 'datetime', 'date_time', 'time_stamp', 'quote_ts', 'quote_time', 'price_time'],
    ['captured_at', 'recorded_at', 'known_at', 'issued_at', 'as_of', 'at', 't'],
  ],
  date: [['day']],
  game_start: [['game_start_time']],
  market: [['market_ticker', 'ticker'], ['condition_id'], ['slug', 'market_slug'], ['market_id']],
  venue: [['exchange', 'platform']],
  bid: [['yes_bid', 'bid_yes', 'bid_price', 'bid_px', 'yes_bid_price']],
  ask: [
    ['yes_ask', 'ask_yes', 'ask_price', 'ask_px', 'yes_ask_price'],
    ['offer', 'offer_price'],
  ],
  no_bid: [['bid_no']],
  no_ask: [['ask_no']],
  bid_size: [
    ['yes_bid_size', 'bidsize', 'bid_sz', 'bid_qty', 'bid_quantity', 'size_bid', 'depth_yes'],
    ['no_ask_size'],
  ],
  ask_size: [
    ['yes_ask_size', 'asksize', 'ask_sz', 'ask_qty', 'ask_quantity', 'size_ask', 'offer_size'],
    ['no_bid_size', 'depth_no'],
  ],
  bids: [['yes_bids']],
  asks: [['yes_asks']],
  no_bids: [],
  price: [['yes_price', 'price_yes', 'mid', 'mid_price', 'last_price', 'p1_close']],
  side: [['outcome']],
  title: [['question'], ['market_slug']],
  yes_name: [['outcome_1']],
  event: [['event_ticker'], ['event_id'], ['event_slug']],
  category: [['league'], ['sport']],
  rules: [['rules_primary']],
  result: [['y']],
  final_result: [],
  result_official: [],
  result_inferred: [],
  result_model_labelled: [['result_model_labeled']],
  settled_at: [
    ['settled_time', 'settlement_ts', 'resolved_at', 'resolution_time'],
    ['resolution_date'],
    ['last_ts'],
  ],
  close_time: [],
  scheduled_close: [['window_end']],
  inverted: [],
  sportsbook: [['book_prob', 'sportsbook_prob', 'sportsbook_probability']],
  name: [['series']],
  value: [],
  probability: [['prob', 'forecast', 'p', 'p_yes']],
  reason: [],
} as const satisfies Record<string, readonly (readonly string[])[]>;

export type Field = keyof typeof synonyms;

export const isField = (name: string): name is Field => Object.hasOwn(synonyms, name);
