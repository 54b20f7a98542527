import { ONE, type Price } from '#base/money/index.ts';
import type { PriceGrid } from '#markets/price-grid.ts';
import { readFields, readList, readPrice, unexpected, type Fields } from '../frames/fields.ts';
import { readTime } from '../frames/times.ts';
import type { FrameEvent } from '../frames/mapper.ts';

/** Maps `market_lifecycle_v2` messages. A result is announced first and paid by a later message. */
export class Lifecycle {
  readonly #payouts = new Map<string, Price>();

  map(msg: Fields, marketId: string, atMs: number): FrameEvent[] {
    switch (msg.event_type) {
      case 'activated':
        return [{ kind: 'status', atMs, marketId, status: 'open' }];
      case 'deactivated':
        return [{ kind: 'status', atMs, marketId, status: msg.is_deactivated === false ? 'open' : 'paused' }];
      case 'close_date_updated':
        return [{ kind: 'terms', atMs, marketId, terms: { closeAtMs: readTime('close_ts', msg.close_ts) } }];
      case 'price_level_structure_updated':
        if (msg.price_ranges === undefined) return [];
        return [{ kind: 'terms', atMs, marketId, terms: { grid: readGrid(msg.price_ranges) } }];
      case 'determined':
        this.#payouts.set(marketId, readPayout(msg));
        return [{ kind: 'status', atMs, marketId, status: 'closed' }];
      case 'settled': {
        const payout = this.#payouts.get(marketId);
        this.#payouts.delete(marketId);
        if (payout === undefined) return [{ kind: 'status', atMs, marketId, status: 'closed' }];
        return [{ kind: 'settled', atMs, marketId, payout, source: 'official' }];
      }
      default:
        return [];
    }
  }
}

function readPayout({ result, settlement_value }: Fields): Price {
  if (result === 'yes') return ONE;
  if (result === 'no') return 0;
  if (result === 'scalar') return readPrice('settlement_value', settlement_value);
  throw unexpected('result', result, 'yes, no or scalar');
}

export function readGrid(ranges: unknown): PriceGrid {
  const grid = readList('price_ranges', ranges).map((entry) => {
    const range = readFields('a price range', entry);
    const step = readPrice('step', range.step);
    if (step === 0) throw unexpected('step', range.step, 'above 0');
    return { start: readPrice('start', range.start), end: readPrice('end', range.end), step };
  });
  return grid.toSorted((a, b) => a.start - b.start);
}
