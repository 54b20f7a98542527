const levels = (pairs) => pairs.map(([price, size]) => ({ price, size }));
const message = (event_type, fields) => ({
  event_type,
  market: '0xab',
  timestamp: '1788264000000',
  ...fields,
});

export const book = (asset_id, bids, asks, more = {}) =>
  message('book', { asset_id, bids: levels(bids), asks: levels(asks), ...more });

/** The same orders as each token shows them: YES is 0.40 bid and 0.45 offered. */
export const yesBook = book('11', [['0.4', '10']], [['0.45', '20']]);
export const noBook = book('22', [['0.55', '20']], [['0.6', '10']]);

export const priceChanges = (...changes) =>
  message('price_change', {
    price_changes: changes.map(([asset_id, side, price, size]) => ({ asset_id, side, price, size })),
  });

export const trade = (asset_id, side, price) =>
  message('last_trade_price', { asset_id, side, price, size: '7' });
export const tickChange = (asset_id, tick) => message('tick_size_change', { asset_id, new_tick_size: tick });
export const resolved = (winning_asset_id) => message('market_resolved', { winning_asset_id });
export const newMarket = (assets_ids, outcomes) =>
  message('new_market', { assets_ids, outcomes, question: 'Rain?' });
