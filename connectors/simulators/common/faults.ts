import { Random } from './random.ts';

export const faultNames = [
  'lostReply',
  'lostRequest',
  'lateReply',
  'rateLimited',
  'serverError',
  'restarting',
  'laggingRead',
  'repeatedFill',
  'reorderedFills',
  'gap',
  'stall',
  'failedTrade',
  'malformedFrame',
] as const;

export type FaultName = (typeof faultNames)[number];
export type FaultRates = Partial<Record<FaultName, number>>;

export interface FaultTarget {
  readonly method?: string;
  /** Any part of the path of a request or a socket. */
  readonly path?: string;
  /** For `serverError`: whether the venue acts before it fails. By default the seed decides. */
  readonly acted?: boolean;
}

export interface Occasion {
  readonly method?: string;
  readonly path?: string;
}

export class Faults {
  /** How long a late reply is held and a lagging read trails. */
  readonly delayMs: number;
  readonly #seed: number;
  // One stream a fault, so that turning one on does not move where the others strike.
  readonly #streams = new Map<string, Random>();
  readonly #planned: { fault: FaultName; target: FaultTarget }[] = [];
  #rates: FaultRates = {};

  constructor(seed: number, rates: FaultRates = {}, delayMs = 2_000) {
    this.#seed = seed;
    this.delayMs = delayMs;
    this.set(rates);
  }

  set(rates: FaultRates): void {
    for (const [name, rate] of Object.entries(rates)) {
      requireKnown(name);
      if (!(rate >= 0 && rate <= 1))
        throw new RangeError(`${name}: a probability is from 0 to 1, not ${rate}`);
    }
    this.#rates = { ...rates };
  }

  failNext(fault: FaultName, target: FaultTarget = {}): void {
    requireKnown(fault);
    this.#planned.push({ fault, target });
  }

  /** Ask once on each occasion where the fault could happen. */
  strikes(fault: FaultName, occasion: Occasion = {}): boolean {
    return this.#takePlanned(fault, occasion) !== undefined || this.#draw(fault, this.#rates[fault] ?? 0);
  }

  mayStrike(fault: FaultName): boolean {
    return (this.#rates[fault] ?? 0) > 0 || this.#planned.some((plan) => plan.fault === fault);
  }

  /** Whether this request fails before the venue acts on it, after, or not at all. */
  serverError(occasion: Occasion): 'before' | 'after' | undefined {
    const planned = this.#takePlanned('serverError', occasion);
    if (!planned && !this.#draw('serverError', this.#rates.serverError ?? 0)) return undefined;
    return (planned?.acted ?? this.#draw('serverError acted', 0.5)) ? 'after' : 'before';
  }

  #takePlanned(fault: FaultName, occasion: Occasion): FaultTarget | undefined {
    const index = this.#planned.findIndex((plan) => plan.fault === fault && fits(plan.target, occasion));
    return index < 0 ? undefined : this.#planned.splice(index, 1)[0]?.target;
  }

  #draw(name: string, probability: number): boolean {
    if (probability === 0) return false;
    const stream = this.#streams.get(name) ?? new Random(this.#seed, name);
    this.#streams.set(name, stream);
    return stream.chance(probability);
  }
}

function fits(target: FaultTarget, occasion: Occasion): boolean {
  if (target.method !== undefined && target.method.toUpperCase() !== occasion.method) return false;
  return target.path === undefined || (occasion.path?.includes(target.path) ?? false);
}

function requireKnown(name: string): void {
  if (!faultNames.some((known) => known === name)) {
    throw new RangeError(`"${name}" is not a fault. Choose from ${faultNames.join(', ')}`);
  }
}
