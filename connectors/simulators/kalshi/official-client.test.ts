import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { orderBody, REGATTA, venue } from './client.fixtures.ts';

test("Kalshi's own client places and cancels an order", async () => {
  const { simulator, control } = await venue();
  const program = join(import.meta.dirname, 'official-client.fixtures.ts');
  const input = JSON.stringify({
    ...simulator,
    order: orderBody({ ticker: REGATTA, client_order_id: 'official' }),
  });
  const { stdout } = await promisify(execFile)(process.execPath, [program, input], { env: {} });
  expect(JSON.parse(stdout)).toMatchObject({
    book: { orderbook_fp: { yes_dollars: [['0.4000', '100.00']] } },
    placed: { remaining_count: '10.00' },
    resting: { order: { status: 'resting', exchange_index: 3 } },
    cancelled: { reduced_by: '10.00' },
  });
  expect(control.records().orders).toMatchObject([{ clientId: 'official', status: 'cancelled' }]);
});
