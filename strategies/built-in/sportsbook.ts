import { defineStrategy } from '../strategy.ts';
import { describeCents } from '../wording.ts';

/** Takes the bookmakers' consensus for the truth. */
export const sportsbook = defineStrategy({
  name: 'sportsbook',
  version: '1',
  params: {
    weight: { default: 1, min: 0, max: 1, about: "The consensus's share in a blend with the mid." },
    gapMax: {
      default: 0.15,
      min: 0,
      max: 1,
      about:
        'Dollars. A wider gap is more likely old odds, a game under way or a wrong match than a bargain.',
    },
  },
  price({ book: { mid }, sportsbook: consensus, params }) {
    if (mid === undefined || !consensus) return undefined;
    const gap = consensus.probability - mid;
    if (Math.abs(gap) > params.gapMax) return undefined;
    return {
      probability: mid + params.weight * gap,
      reason:
        `Without their margin, the sportsbooks put YES at ${describeCents(consensus.probability)} ` +
        `against the market's ${describeCents(mid)}.`,
    };
  },
});
