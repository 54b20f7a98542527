import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { formatPrice, formatSize, ONE, parseDecimal } from '#base/money/index.ts';
import type { Diagnosis } from '#connectors/venue/connection.ts';
import type { Client } from './client.ts';

/** Polymarket takes no order that expires within three minutes. */
const LIFE_MS = 10 * 60_000;
const WAIT_MS = 20_000;

interface Progress {
  readonly id: string;
  readonly status: string;
  readonly statusReason?: string | null;
  readonly denials?: { message: string }[];
  readonly approvalId?: string;
  readonly orderId?: string;
}

/** The least that the market takes, at its lowest price, and only if it would not trade at once. */
async function smallestOrder(server: Client, company: string, market: string): Promise<object> {
  const terms = await server.request<{ minSize: string; grid: { start: string; step: string }[] }>(
    'GET',
    `${company}/markets/${encodeURIComponent(market)}`,
  );
  const { clock } = await server.request<{ clock: string }>('GET', `${company}/desk`);
  const { start, step } = terms.grid[0]!;
  return {
    ...{ clientId: randomUUID(), market, outcome: 'yes', side: 'buy', type: 'post-only' },
    price: formatPrice(parseDecimal(start) || parseDecimal(step)),
    size: formatSize(Math.max(ONE, parseDecimal(terms.minSize))),
    expiresAt: new Date(Date.parse(clock) + LIFE_MS).toISOString(),
    reason: 'A trial order from vigil doctor.',
  };
}

/** Places one order through the gate, as the caller, approves it if need be, and cancels it. */
export async function tryOrder(server: Client, company: string, market: string): Promise<Diagnosis> {
  const until = async (path: string, hasMoved: (status: string) => boolean): Promise<Progress> => {
    for (const deadline = Date.now() + WAIT_MS; ; await sleep(100)) {
      const progress = await server.request<Progress>('GET', company + path);
      if (hasMoved(progress.status) || Date.now() > deadline) return progress;
    }
  };
  const failed = (detail: string, remedy: string): Diagnosis => ({
    check: 'Trial order',
    status: 'failed',
    detail,
    remedy,
  });

  const proposed = await server.request<Progress>(
    'POST',
    `${company}/proposals`,
    await smallestOrder(server, company, market),
  );
  if (proposed.approvalId)
    await server.request('POST', `${company}/approvals/${proposed.approvalId}/approve`);
  const { orderId, denials = [] } = await until(
    `/proposals/${proposed.id}`,
    (status) => status !== 'awaiting_approval',
  );
  if (orderId === undefined)
    return failed(
      `The gate did not accept it. ${denials.map(({ message }) => message).join(' ')}`,
      'Mend that, or try another market.',
    );

  const path = `/orders/${orderId}`;
  const placed = await until(path, (status) => status !== 'sending' && status !== 'unknown');
  if (['open', 'sending', 'unknown'].includes(placed.status))
    await server.request('POST', `${company}${path}/cancel`);
  const ended =
    placed.status === 'open'
      ? await until(path, (status) => status !== 'open' && status !== 'cancelling')
      : placed;
  if (placed.status === 'open' && ended.status === 'cancelled') {
    return {
      check: 'Trial order',
      status: 'ok',
      detail: `Order ${orderId} rested in ${market}, and was cancelled.`,
    };
  }
  return failed(
    `Order ${orderId} is ${ended.status}. ${ended.statusReason ?? ''}`.trim(),
    'Look at it on the orders page, and at the venue.',
  );
}
