import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { fillRow, orderRow, scripted } from '../venue.fixtures.ts';

test('a backfill names the orders of many fills from one list, and reads singly only those it lacks', async () => {
  const kalshi = await scripted();
  const orders = Array.from({ length: 200 }, (_, index) =>
    orderRow(randomUUID(), { order_id: `v-${index}`, status: 'executed', fill_count_fp: '10.00' }),
  );
  const [older, ...recent] = orders;
  kalshi.routes['GET /portfolio/fills'] = {
    fills: orders.map(({ order_id }) => fillRow({ order_id, trade_id: `t-${order_id}` })),
  };
  kalshi.routes['GET /portfolio/orders'] = ({ query }) => ({ orders: query.status ? [] : recent });
  kalshi.routes['GET /portfolio/orders/v-0'] = { order: older };

  await kalshi.account.backfill(Date.now() - 60_000);
  expect(new Map(kalshi.reports.map(({ fill }) => [fill.venueOrderId, fill.orderId]))).toEqual(
    new Map(orders.map((order) => [order.order_id, order.client_order_id])),
  );
  expect(kalshi.requests.filter(({ path }) => path.startsWith('/portfolio/orders/'))).toHaveLength(1);
});
