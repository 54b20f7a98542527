import { Random } from '#connectors/simulators/common/random.ts';
import { dollars, type HouseMarket } from './house.ts';
import type { Stage } from './stage.ts';
import { until } from './waiting.ts';

/** Covers the spread, both fees and a small move, but not a large one. */
const BOUND_CENTS_A_CONTRACT = 12;

/** Confirms each of the house's pairs, once the desk has listed its markets. */
export async function confirmPairs({ api, house }: Stage): Promise<void> {
  for (const [kalshi, polymarket] of house.pairs) {
    const named = { kalshi: kalshi.id, polymarket: polymarket.id };
    const { id, wordingHash } = await until(
      'the markets of a pair',
      async () => {
        const reply = await api.send<{ id: string; wordingHash: string }>('POST', '/pairs', named);
        return reply.status < 300 && reply.body;
      },
      200,
    );
    await api.call('POST', `/pairs/${id}/confirm`, {
      inverted: false,
      wordingHash,
      note: 'Paired only to be traded.',
    });
  }
}

/** Proposes seeded baskets across the venues, and often moves the prices away while one is at work. */
export class BasketTrader {
  readonly #stage: Stage;
  readonly #random: Random;
  #baskets = 0;

  constructor(stage: Stage) {
    this.#stage = stage;
    this.#random = new Random(stage.seed, 'baskets');
  }

  async proposeOne(): Promise<void> {
    const { api, house } = this.#stage;
    const random = this.#random;
    const [kalshi, polymarket] = house.pairs[this.#baskets++ % house.pairs.length]!;
    const size = random.integer(10, 40);
    const worst = (midCents: number): string => dollars(midCents + random.integer(1, 2));
    await api.call('POST', '/baskets', {
      clientId: `chaos-${this.#baskets}`,
      legs: [
        { market: kalshi.id, outcome: 'yes', price: worst(kalshi.midCents) },
        { market: polymarket.id, outcome: 'no', price: worst(100 - polymarket.midCents) },
      ],
      size: String(size),
      unwindLossMax: dollars(size * BOUND_CENTS_A_CONTRACT),
      reason: 'The chaos run.',
    });
    const jolt = (market: HouseMarket): void => house.move(market, random.integer(-8, 8));
    if (random.chance(0.5)) [kalshi, polymarket].forEach(jolt);
  }
}
