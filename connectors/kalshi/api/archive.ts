import { readTime } from '../../frames/times.ts';
import type { KalshiClient } from './client.ts';
import { ignoring } from './errors.ts';

/** The shortest time for which Kalshi keeps anything live is two weeks. */
const SURELY_LIVE_MS = 86_400_000;

/** Whether records of that time have left the live routes for `/historical`. Each kind has its own cutoff. */
export async function isArchived(
  client: KalshiClient,
  cutoff: 'market_settled_ts' | 'trades_created_ts' | 'orders_updated_ts',
  atMs: number,
): Promise<boolean> {
  if (atMs > Date.now() - SURELY_LIVE_MS) return false;
  const cutoffMs = await client
    .get('/historical/cutoff', {}, (body) => readTime(cutoff, body[cutoff]))
    .catch(ignoring('not_found'));
  return cutoffMs !== undefined && atMs < cutoffMs;
}
