import { type Micros, roundTo, total } from '../../common/decimal.ts';
import type { Candle } from '../exchange/history.ts';
import type { Listing } from '../exchange/state.ts';
import { openInterestOf } from './markets.ts';
import { contracts, dollars, seconds } from './numbers.ts';

const meanStep = 100n;

function rangeOf(prices: readonly Micros[]): Record<string, Micros | undefined> {
  const sorted = prices.toSorted((a, b) => Number(a - b));
  return { open: prices[0], high: sorted.at(-1), low: sorted[0], close: prices.at(-1) };
}

/** Archived candles drop the suffixes, and give null where live ones leave a price out. */
export function candleShape({ endMs, minutes }: Candle, listing: Listing, isArchived: boolean): object {
  const named = (prices: Record<string, Micros | undefined>): object =>
    Object.fromEntries(
      Object.entries(prices).map(([name, price]) => {
        const text = price === undefined ? undefined : dollars(price);
        return isArchived ? [name, text ?? null] : [`${name}_dollars`, text];
      }),
    );
  const trades = minutes.flatMap(({ trade }) => trade ?? []);
  const volume = total(trades.map(({ count }) => count));
  const turnover = total(trades.map(({ count, price }) => count * price));
  const mean = volume === 0n ? undefined : roundTo(turnover / volume, meanStep, 'down');
  const suffix = isArchived ? '' : '_fp';
  return {
    end_period_ts: seconds(endMs),
    yes_bid: named(rangeOf(minutes.map(({ bid }) => bid))),
    yes_ask: named(rangeOf(minutes.map(({ ask }) => ask))),
    price: named({ ...rangeOf(trades.map(({ price }) => price)), mean, previous: minutes[0]?.bid }),
    [`volume${suffix}`]: contracts(volume),
    [`open_interest${suffix}`]: contracts(openInterestOf(listing.volume)),
  };
}
