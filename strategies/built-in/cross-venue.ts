import { otherOutcome, outcomes, type Outcome } from '#markets/order.ts';
import { defineStrategy, takerFee } from '../strategy.ts';
import type { BasketLeg, QuotedMarket, TwinView } from '../strategy.ts';
import { describeCents } from '../wording.ts';

interface Offer extends BasketLeg {
  /** With the taker's fee. */
  readonly cost: number;
}

const complement = (price: number | undefined): number | undefined =>
  price === undefined ? undefined : Math.round((1 - price) * 1e6) / 1e6;

function offerOf({ market, book }: QuotedMarket, outcome: Outcome): Offer | undefined {
  // A crossed book is not to be believed.
  if (book.mid === undefined) return undefined;
  // A file of prices without quotes has only a mid.
  const price = outcome === 'yes' ? (book.ask ?? book.mid) : complement(book.bid ?? book.mid);
  return price ? { market: market.id, outcome, price, cost: price + takerFee(market, price) } : undefined;
}

/** An outcome here and its opposite at the twin, which together pay a dollar. The better way round. */
function bestHedge(
  here: QuotedMarket,
  twin: TwinView,
): { own: Offer; hedge: Offer; gap: number } | undefined {
  return outcomes
    .flatMap((outcome) => {
      const own = offerOf(here, outcome);
      const hedge = offerOf(twin, twin.inverted ? outcome : otherOutcome(outcome));
      return own && hedge ? [{ own, hedge, gap: 1 - own.cost - hedge.cost }] : [];
    })
    .toSorted((a, b) => b.gap - a.gap)[0];
}

/** Trades the gap between a market and its confirmed twin that is left after both venues' fees. */
export const crossVenue = defineStrategy({
  name: 'cross-venue',
  version: '1',
  params: {
    gapMin: { default: 0.002, min: 0, max: 1, about: 'Dollars on a contract, after both fees.' },
    gapMax: {
      default: 0.2,
      min: 0,
      max: 1,
      about: 'Dollars. A wider gap is more likely a stale book or differing rules than a bargain.',
    },
    hedge: { default: true, about: 'Buy both legs where both venues are traded. Otherwise only this one.' },
  },
  price({ market, book, twin, params }) {
    const best = twin && bestHedge({ market, book }, twin);
    if (!best || best.gap < params.gapMin || best.gap > params.gapMax) return undefined;

    const { own, hedge, gap } = best;
    const reason =
      `${own.outcome.toUpperCase()} at ${describeCents(own.price)} on ${market.venue} and its opposite at ` +
      `${describeCents(hedge.price)} on ${twin.market.venue} leave ${describeCents(gap)} after both fees.`;
    // Either leg may use up the gap. Sizing shares it out, so that the two together never do.
    const legs = [own, hedge].map((leg) => ({
      market: leg.market,
      outcome: leg.outcome,
      price: leg.price + gap,
    }));
    if (twin.tradable && params.hedge) return { legs, reason };
    // Valued at what hedging it would lock in, so that the twin's spread and fee are never taken for edge.
    return { probability: own.outcome === 'yes' ? 1 - hedge.cost : hedge.cost, reason };
  },
});
