import { createHash } from 'node:crypto';
import { UNIT, type Micros } from './decimal.ts';

/** Everything about the moving markets follows from these, so a restarted simulator carries on unchanged. */
export interface World {
  readonly venue: 'kalshi' | 'polymarket';
  readonly seed: number;
  /** When the simulator first started. Keep it in the state file. */
  readonly originMs: number;
}

export type Category = 'Weather' | 'Economics' | 'Sports' | 'Politics' | 'Science';

/** A fictional market's whole life, known in advance. Plain data. */
export interface MarketScript {
  /** `SERIES-EVENT-MARKET` in capitals and digits, unique within a venue. */
  readonly key: string;
  /** `SERIES-EVENT`. */
  readonly eventKey: string;
  readonly seriesKey: string;
  readonly question: string;
  readonly eventTitle: string;
  readonly category: Category;
  /** Set when exactly one market of the event pays: this market's candidate. */
  readonly candidate?: string;
  readonly opensAtMs: number;
  /** It settles at this moment too. */
  readonly closesAtMs: number;
  /** What YES will pay. */
  readonly payout: Micros;
  /** Its place in the round of jumps, if it jumps. */
  readonly turn?: number;
  readonly usualBidCents: number;
}

const DAY_MS = 86_400_000;
const HISTORY_DAYS = 10;
const LIFE_DAYS = 30;
const SHORT_LIFE_MS = 5 * 60_000;

const places = { kalshi: 'Atlantis', polymarket: 'Lilliput' } as const;

const jumping: readonly (readonly [series: string, category: Category, question: string])[] = [
  ['RATES', 'Economics', 'Will the Bank of @ cut its rate?'],
  ['SNOW', 'Weather', 'Will it snow in the capital of @?'],
  ['BRIDGE', 'Politics', 'Will @ approve the rainbow bridge?'],
  ['REGATTA', 'Sports', 'Will @ win the bathtub regatta?'],
  ['ROCKET', 'Science', 'Will the clockwork rocket of @ reach orbit?'],
  ['PEARLS', 'Economics', 'Will pearl exports from @ set a record?'],
  ['FOG', 'Weather', 'Will fog close the harbour of @?'],
  ['KRAKEN', 'Science', 'Will a kraken be sighted off @?'],
];
export const TURN_COUNT = jumping.length;

const parties = ['Coral', 'Kelp', 'Tide'] as const;

/** A whole number from 0 to `count` - 1 that depends only on the world's seed and the labels. */
export function draw(world: World, count: number, ...labels: readonly (string | number)[]): number {
  const digest = createHash('sha1')
    .update([world.venue, world.seed, ...labels].join('/'))
    .digest();
  return digest.readUInt32BE() % count;
}

/** The long-lived markets, three that settled on past days, and the short market that is open at `nowMs`. */
export function scriptsAt(world: World, nowMs: number): MarketScript[] {
  const place = places[world.venue];
  const todayMs = world.originMs - (world.originMs % DAY_MS);
  const single = (seriesKey: string, event: string, category: Category, question: string): MarketScript => ({
    key: `SIM${seriesKey}-${event}-Y`,
    eventKey: `SIM${seriesKey}-${event}`,
    seriesKey: `SIM${seriesKey}`,
    question,
    eventTitle: question,
    category,
    opensAtMs: todayMs - HISTORY_DAYS * DAY_MS,
    closesAtMs: todayMs + (season + 1) * LIFE_DAYS * DAY_MS,
    payout: BigInt(draw(world, 2, 'payout', seriesKey, event)) * UNIT,
    usualBidCents: 46 + draw(world, 7, 'usual', seriesKey, event),
  });
  // A simulator left running for a month lists its long-lived markets afresh.
  const season = Math.max(0, Math.floor((nowMs - todayMs) / (LIFE_DAYS * DAY_MS)));
  const seasonKey = `S${season + 1}`;

  const jumpers = jumping.map(([series, category, question], turn) => ({
    ...single(series, seasonKey, category, question.replace('@', place)),
    turn,
  }));
  const winner = draw(world, parties.length, 'winner', season);
  const election = parties.map((party, index) => ({
    ...single('VOTE', seasonKey, 'Politics', `Will the ${party} Party win the election in ${place}?`),
    key: `SIMVOTE-${seasonKey}-${party.toUpperCase()}`,
    eventTitle: `Which party will win the election in ${place}?`,
    candidate: `${party} Party`,
    payout: index === winner ? UNIT : 0n,
    usualBidCents: 32,
  }));
  const settled = [1, 2, 3].map((day) => ({
    ...single('PARADE', `D${day}`, 'Weather', `Will it rain on day ${day} of the ${place} parade?`),
    closesAtMs: todayMs - (4 - day) * DAY_MS,
  }));
  const race = Math.max(0, Math.floor((nowMs - world.originMs) / SHORT_LIFE_MS)) + 1;
  const short = {
    ...single('SNAIL', `R${race}`, 'Sports', `Will the blue snail win race ${race} in ${place}?`),
    opensAtMs: world.originMs + (race - 1) * SHORT_LIFE_MS,
    closesAtMs: world.originMs + race * SHORT_LIFE_MS,
  };
  return [...jumpers, ...election, short, ...settled];
}
