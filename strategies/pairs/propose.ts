import { nicknameOf, teamWords } from './games/teams.ts';
import { judgeReadings, type Judgement } from './judge.ts';
import { Reading } from './reading.ts';
import type { Side } from './side.ts';

export interface Candidate extends Judgement {
  readonly kalshi: string;
  readonly polymarket: string;
  /** From 0 to 1: how much of the two titles is shared, with rare words weighing most. */
  readonly likeness: number;
}

/** Each Kalshi market is judged against this many of the most alike. */
const JUDGED_MAX = 8;
/** Bounds the work for one market when thousands share its words. The rarest words are looked up first. */
const VISITS_MAX = 2_000;
const LIKENESS_MIN = 0.3;
/** Below this, an unsure pair is not worth a person's time. */
const UNSURE_LIKENESS_MIN = 0.65;

function keysOf({ game, question }: Reading): string[] {
  const figures = question.amounts.flatMap(({ low, high }) =>
    [low, high].filter(Number.isFinite).map((edge) => `=${Math.round(edge * 10)}`),
  );
  const words = question.words.map(({ key }) => key);
  if (!game) return [...new Set([...words, ...figures, ...question.periods.map(({ last }) => `@${last}`)])];

  const { league, bet, date, scope } = game;
  const teams = game.teams.flatMap((team) =>
    team === undefined ? [] : (nicknameOf(team, league) ?? teamWords(team)),
  );
  const detail =
    bet.kind === 'other' ? [...words, ...figures] : 'line' in bet ? [`=${Math.abs(bet.line)}`] : [];
  // A team plays many games, so its name with the date is the rare key that finds this one.
  const fixtures = date === undefined ? [] : teams.map((team) => `${team}@${date}`);
  return [
    ...new Set([...teams.map((team) => `team:${team}`), ...fixtures, `bet:${bet.kind} ${scope}`, ...detail]),
  ];
}

/** Polymarket's markets by their keys. */
class Index {
  readonly #holders = new Map<string, number[]>();
  readonly #keys: readonly (readonly string[])[];
  readonly #weights: Float64Array;
  readonly #shared: Float64Array;

  constructor(keys: readonly (readonly string[])[]) {
    for (const [market, own] of keys.entries()) {
      for (const key of own) {
        const holders = this.#holders.get(key);
        if (holders) holders.push(market);
        else this.#holders.set(key, [market]);
      }
    }
    this.#keys = keys;
    this.#shared = new Float64Array(keys.length);
    this.#weights = Float64Array.from(keys, (own) => this.#weigh(own));
  }

  #weigh(keys: readonly string[]): number {
    return keys.reduce(
      (sum, key) => sum + Math.log(2 + this.#shared.length / (this.#holders.get(key)?.length ?? 1)),
      0,
    );
  }

  mostAlike(keys: readonly string[]): { market: number; likeness: number }[] {
    const known = keys.filter((key) => this.#holders.has(key));
    const [shared, weights] = [this.#shared, this.#weights];
    const met: number[] = [];
    let visits = 0;
    for (const key of known.sort(
      (one, other) => this.#holders.get(one)!.length - this.#holders.get(other)!.length,
    )) {
      const holders = this.#holders.get(key)!;
      if (visits > 0 && visits + holders.length > VISITS_MAX) break;
      visits += holders.length;
      const weight = this.#weigh([key]);
      for (let at = 0; at < holders.length && at < VISITS_MAX; at++) {
        const market = holders[at]!;
        if (shared[market] === 0) met.push(market);
        shared[market]! += weight;
      }
    }

    const own = this.#weigh(keys);
    const best: { market: number; likeness: number }[] = [];
    let least = 0;
    for (const market of met) {
      const likeness = (2 * shared[market]!) / (own + weights[market]!);
      shared[market] = 0;
      if (likeness <= least) continue;
      let place = best.length;
      while (place > 0 && best[place - 1]!.likeness < likeness) place--;
      best.splice(place, 0, { market, likeness });
      if (best.length > JUDGED_MAX) best.pop();
      least = best[JUDGED_MAX - 1]?.likeness ?? 0;
    }
    // The commonest keys were not looked up, but they count too.
    return best.map(({ market }) => {
      const common = this.#weigh(this.#keys[market]!.filter((key) => keys.includes(key)));
      return { market, likeness: (2 * common) / (own + weights[market]!) };
    });
  }
}

/** Every pair judged the same, then the likeliest unsure pair of the markets that are left, each in one at most. */
function choose(found: readonly Candidate[]): Candidate[] {
  const chosen = found.filter(({ verdict }) => verdict === 'same');
  const taken = new Set(chosen.flatMap(({ kalshi, polymarket }) => [`k ${kalshi}`, `p ${polymarket}`]));
  for (const each of found.toSorted((one, other) => other.likeness - one.likeness)) {
    const markets = [`k ${each.kalshi}`, `p ${each.polymarket}`];
    if (each.likeness < UNSURE_LIKENESS_MIN || markets.some((market) => taken.has(market))) continue;
    chosen.push(each);
    for (const market of markets) taken.add(market);
  }
  return chosen;
}

/** Finds likely twins. It yields after each market, so that a caller can let other work run. */
export function* searchForPairs(
  kalshi: readonly Side[],
  polymarket: readonly Side[],
): Generator<void, Candidate[]> {
  const readings: Reading[] = [];
  const keys: string[][] = [];
  for (const side of polymarket) {
    readings.push(new Reading(side, false));
    keys.push(keysOf(readings.at(-1)!));
    yield;
  }
  const index = new Index(keys);

  const found: Candidate[] = [];
  for (const side of kalshi) {
    const reading = new Reading(side, true);
    for (const { market, likeness } of index.mostAlike(keysOf(reading))) {
      if (likeness < LIKENESS_MIN) continue;
      const judgement = judgeReadings([reading, readings[market]!], true);
      if (judgement.verdict !== 'different')
        found.push({ ...judgement, kalshi: side.id, polymarket: polymarket[market]!.id, likeness });
    }
    yield;
  }
  return choose(found);
}

export function proposePairs(kalshi: readonly Side[], polymarket: readonly Side[]): Candidate[] {
  const search = searchForPairs(kalshi, polymarket);
  for (;;) {
    const step = search.next();
    if (step.done) return step.value;
  }
}
