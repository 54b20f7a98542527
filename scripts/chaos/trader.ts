import { setTimeout as sleep } from 'node:timers/promises';
import { Random } from '#connectors/simulators/common/random.ts';
import { rests, type OrderType } from '#markets/order.ts';
import { dollars, type HouseMarket } from './house.ts';
import type { Stage } from './stage.ts';
import { Tally } from './tally.ts';

const TYPES: readonly OrderType[] = ['ioc', 'ioc', 'ioc', 'ioc', 'fok', 'fok', 'rest', 'rest', 'post-only'];
const RESTS_FOR_MS = 10 * 60_000;
const AVOID_MS = 500;
const ABOUT_THE_VENUE = ['VENUE_UNAVAILABLE', 'FEED_DEAD', 'UNRECONCILED', 'DESK_REDUCE_ONLY'];

export interface Answer {
  readonly id: string;
  readonly status: string;
  readonly orderId?: string;
  readonly denials: readonly { code: string; reason?: string }[];
}

/** Proposes seeded orders of every kind. When no answer comes, it asks again with the same `clientId`. */
export class Trader {
  /** By `clientId`. */
  readonly answers = new Map<string, Answer>();
  readonly denials = new Tally();
  readonly #stage: Stage;
  readonly #random: Random;
  /** By market or venue, after a denial. */
  readonly #avoidUntilMs = new Map<string, number>();
  /** `market outcome`, for those in which it has bought. */
  readonly #bought = new Set<string>();
  #proposals = 0;

  constructor(stage: Stage) {
    this.#stage = stage;
    this.#random = new Random(stage.seed, 'trader');
  }

  async proposeOne(): Promise<void> {
    const isFree = (name: string): boolean => Date.now() >= (this.#avoidUntilMs.get(name) ?? 0);
    const markets = this.#stage.house.open.filter(({ id, venue }) => isFree(id) && isFree(venue.name));
    if (markets.length === 0) return sleep(AVOID_MS / 5);

    const market = this.#pick(markets);
    const clientId = `chaos-${++this.#proposals}`;
    const proposal = { clientId, reason: 'The chaos run.', ...this.#termsIn(market) };
    const answer = await this.#stage.api.call<Answer>('POST', '/proposals', proposal);
    const { id, status, orderId, denials } = answer;
    this.answers.set(clientId, { id, status, orderId, denials });

    const [denial] = denials;
    if (!denial) return;
    this.denials.add(denial.code);
    if (denial.code === 'INSUFFICIENT_HOLDINGS') return;
    const avoided = ABOUT_THE_VENUE.includes(denial.code) ? market.venue.name : market.id;
    this.#avoidUntilMs.set(avoided, Date.now() + AVOID_MS);
  }

  #termsIn({ id, midCents }: HouseMarket): object {
    const random = this.#random;
    const type = this.#pick(TYPES);
    const outcome = this.#pick(['yes', 'no']);
    const side = this.#bought.has(`${id} ${outcome}`) && random.chance(0.3) ? 'sell' : 'buy';
    if (!rests(type)) this.#bought.add(`${id} ${outcome}`);
    // One cent past the mid meets the house's best level.
    const pastMidCents = rests(type) ? random.integer(-4, 1) : random.integer(-1, 2);
    const cents = (outcome === 'yes' ? midCents : 100 - midCents) + (side === 'buy' ? 1 : -1) * pastMidCents;
    return {
      ...{ market: id, outcome, side, type },
      price: dollars(cents),
      size: String(random.integer(5, side === 'buy' ? 25 : 10)),
      expiresAt: rests(type) ? new Date(Date.now() + RESTS_FOR_MS).toISOString() : undefined,
    };
  }

  #pick<Item>(items: readonly Item[]): Item {
    return items[this.#random.integer(0, items.length - 1)]!;
  }
}
