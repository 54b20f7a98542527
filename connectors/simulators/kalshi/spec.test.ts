import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { describeNeeding, sharedPath } from '#testing/needs.ts';
import { orderBody, ORDERS, REGATTA, SNOW, venue } from './client.fixtures.ts';

/** Kalshi removed this field after the saved specification. */
const removedField = 'available_on_brokers';

function specOf(name) {
  const text = JSON.stringify(parse(readFileSync(sharedPath('venues/kalshi/spec', name), 'utf8')));
  const spec = JSON.parse(text, (key, value) => {
    if (key === 'required' && Array.isArray(value)) return value.filter((field) => field !== removedField);
    // OpenAPI lets `nullable` stand beside a reference, and JSON Schema does not.
    if (!value?.nullable || value.type) return value;
    return { anyOf: [{ type: 'null' }, { ...value, nullable: undefined }] };
  });
  const ajv = new Ajv({ strict: false, validateFormats: false, validateSchema: false });
  ajv.addSchema({ components: { schemas: spec.components.schemas } }, 'spec');
  return (schema, value) =>
    ajv.validate(`spec#/components/schemas/${schema}`, value) ? '' : ajv.errorsText();
}

describeNeeding(['shared'], "Kalshi's specifications", () => {
  test('every REST reply has its documented shape', async () => {
    const problems = specOf('openapi-3.28.0-merged.yaml');
    const { control, call, get, place, cancel } = await venue();
    const taken = await place({ price: '0.50' });
    const resting = await place({
      ticker: REGATTA,
      price: '0.50',
      count: '110',
      expiration_time: 4_000_000_000,
    });
    control.settle(`kalshi:${SNOW}`, '0.5');
    control.transfer('5');
    control.transfer('-5');
    expect(problems('CreateOrderV2Response', taken)).toBe('');
    expect(problems('CreateOrderV2Response', { ...taken, fill_count: 1 })).toContain('must be string');

    const end = Math.floor(Date.now() / 1_000) - 5 * 86_400;
    const range = `start_ts=${end - 7_200}&end_ts=${end}&period_interval=1`;
    for (const [path, schema] of Object.entries({
      '/series': 'GetSeriesListResponse',
      '/series/SIMSNOW': 'GetSeriesResponse',
      '/series/fee_changes': 'GetSeriesFeeChangesResponse',
      '/events?with_nested_markets=true': 'GetEventsResponse',
      '/events/SIMVOTE-S1': 'GetEventResponse',
      '/events/fee_changes': 'GetEventFeeChangesResponse',
      '/markets': 'GetMarketsResponse',
      [`/markets/${SNOW}`]: 'GetMarketResponse',
      [`/markets/${REGATTA}/orderbook`]: 'GetMarketOrderbookResponse',
      [`/markets/orderbooks?tickers=${SNOW}&tickers=${REGATTA}`]: 'GetMarketOrderbooksResponse',
      '/markets/trades': 'GetTradesResponse',
      [`/markets/candlesticks?market_tickers=${SNOW}&${range}`]: 'BatchGetMarketCandlesticksResponse',
      [`/series/SIMSNOW/markets/${SNOW}/candlesticks?${range}`]: 'GetMarketCandlesticksResponse',
      '/historical/cutoff': 'GetHistoricalCutoffResponse',
      '/historical/markets': 'GetMarketsResponse',
      '/historical/trades': 'GetTradesResponse',
      [`/historical/markets/SIMPARADE-D1-Y/candlesticks?${range}`]: 'GetMarketCandlesticksHistoricalResponse',
      '/portfolio/orders': 'GetOrdersResponse',
      [`/portfolio/orders/${resting.order_id}`]: 'GetOrderResponse',
      '/portfolio/fills': 'GetFillsResponse',
      '/portfolio/positions': 'GetPositionsResponse',
      '/portfolio/settlements': 'GetSettlementsResponse',
      '/portfolio/balance': 'GetBalanceResponse',
      '/portfolio/deposits': 'GetDepositsResponse',
      '/portfolio/withdrawals': 'GetWithdrawalsResponse',
      '/portfolio/subaccounts/balances': 'GetSubaccountBalancesResponse',
      '/portfolio/subaccounts/netting': 'GetSubaccountNettingResponse',
      '/api_keys': 'GetApiKeysResponse',
      '/account/limits': 'GetAccountApiLimitsResponse',
      '/account/endpoint_costs': 'GetAccountEndpointCostsResponse',
      '/exchange/status': 'ExchangeStatus',
      '/exchange/user_data_timestamp': 'GetUserDataTimestampResponse',
    })) {
      expect.soft(problems(schema, await get(path)), path).toBe('');
    }
    const cancelled = await cancel(resting.order_id, `market_ticker=${REGATTA}`);
    expect(problems('CancelOrderV2Response', cancelled.body)).toBe('');
    const batch = await call('POST', `${ORDERS}/batched`, {
      orders: [orderBody(), orderBody({ ticker: REGATTA })],
    });
    expect(problems('BatchCreateOrdersV2Response', batch.body)).toBe('');
  });

  test('every kind of frame has its documented shape', async () => {
    const problems = specOf('asyncapi-2026-08-22.yaml');
    const { control, listen, place } = await venue();
    const { send, drain } = await listen();
    const channels = [
      'orderbook_delta',
      'trade',
      'ticker',
      'fill',
      'user_orders',
      'market_positions',
      'market_lifecycle_v2',
    ];
    send('subscribe', { channels, market_tickers: [SNOW] });
    send('update_subscription', { sid: 1, action: 'add_markets', market_tickers: [REGATTA] });
    const frames = await drain();
    await place({ price: '0.50', count: '110', client_order_id: 'mine' });
    control.setGrid(`kalshi:${SNOW}`, 'deci_cent');
    control.setEventFees(`kalshi:${SNOW}`, 'quadratic', '0.5');
    control.settle(`kalshi:${SNOW}`, '1');
    send('unsubscribe', { sids: [1, 99] });
    frames.push(...(await drain()));

    const schemas = {
      subscribed: 'subscribedResponse',
      ok: 'okResponse',
      unsubscribed: 'unsubscribedResponse',
      error: 'errorResponse',
      orderbook_snapshot: 'orderbookSnapshot',
      orderbook_delta: 'orderbookDelta',
      trade: 'trade',
      ticker: 'ticker',
      fill: 'fill',
      user_order: 'userOrder',
      market_position: 'marketPosition',
      market_lifecycle_v2: 'marketLifecycleV2',
      event_fee_update: 'eventFeeUpdate',
    };
    expect(new Set(frames.map(({ type }) => type))).toEqual(new Set(Object.keys(schemas)));
    for (const frame of frames)
      expect.soft(problems(`${schemas[frame.type]}Payload`, frame), frame.type).toBe('');
  });
});
