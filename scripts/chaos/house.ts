import type { ControlLevel } from '#connectors/simulators/common/control.ts';
import { Random } from '#connectors/simulators/common/random.ts';
import type { SimulatedVenue } from './venues.ts';

const MID_CENTS_MIN = 35;
const MID_CENTS_MAX = 65;
const PAIRS = 2;
const PAYOUTS = ['1', '0', '0.5'];

export const dollars = (cents: number): string => (cents / 100).toFixed(2);

export interface HouseMarket {
  readonly id: string;
  readonly venue: SimulatedVenue;
  /** The house bids a cent below it, and asks a cent above. */
  midCents: number;
}

/** The other side of every trade. It quotes the markets, moves them and settles them. */
export class House {
  readonly open: HouseMarket[];
  /** Only baskets trade these, so that all that is held there is theirs. */
  readonly pairs: (readonly [kalshi: HouseMarket, polymarket: HouseMarket])[];
  settled = 0;
  readonly #random: Random;

  constructor(seed: number, venues: readonly SimulatedVenue[]) {
    this.#random = new Random(seed, 'house');
    this.open = venues.flatMap((venue) =>
      venue.control
        .markets()
        // The snail race closes after five minutes.
        .filter(({ status, title }) => status === 'open' && !title.includes('snail'))
        .map(({ marketId }) => ({ id: marketId, venue, midCents: 50 })),
    );
    for (const market of this.open) this.quote(market, market.midCents);
    const setAside = (name: string): HouseMarket =>
      this.open.splice(
        this.open.findLastIndex(({ venue }) => venue.name === name),
        1,
      )[0]!;
    this.pairs = Array.from({ length: PAIRS }, () => [setAside('kalshi'), setAside('polymarket')]);
  }

  /** The best level is thin, so that orders also fill in part and at two prices. */
  quote(market: HouseMarket, midCents: number): void {
    const side = (sign: number): ControlLevel[] => [
      { price: dollars(midCents + sign), size: String(this.#random.integer(5, 40)) },
      { price: dollars(midCents + 2 * sign), size: '2000' },
    ];
    market.midCents = midCents;
    market.venue.control.setBook(market.id, { bids: side(-1), asks: side(1) });
  }

  moveOne(): void {
    const market = this.open[this.#random.integer(0, this.open.length - 1)]!;
    this.move(market, this.#random.integer(-3, 3));
  }

  move(market: HouseMarket, byCents: number): void {
    this.quote(market, Math.min(MID_CENTS_MAX, Math.max(MID_CENTS_MIN, market.midCents + byCents)));
  }

  settleOne(at: SimulatedVenue): void {
    const here = this.open.filter(({ venue }) => venue === at);
    const market = here[this.#random.integer(0, here.length - 1)]!;
    this.open.splice(this.open.indexOf(market), 1);
    at.control.settle(market.id, PAYOUTS[this.settled++ % PAYOUTS.length]!);
  }
}
