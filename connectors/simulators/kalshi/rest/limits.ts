import { rejection } from '../errors.ts';
import { shards, type Tier, type User } from '../exchange/state.ts';

export const defaultCost = 10;
export const cheapCost = 2;

interface Limit {
  readonly refill_rate: number;
  readonly bucket_capacity: number;
}

const tokensPerSecond: Readonly<Record<Tier, readonly [read: number, write: number]>> = {
  basic: [200, 100],
  advanced: [300, 300],
  expert: [600, 600],
  premier: [1_200, 1_200],
  paragon: [2_400, 2_400],
  prime: [4_800, 4_800],
  prestige: [12_000, 9_600],
};

function isAboveAdvanced(tier: Tier): boolean {
  return tier !== 'basic' && tier !== 'advanced';
}

export function limitsOf(tier: Tier): { read: Limit; write: Limit } {
  const [read, write] = tokensPerSecond[tier];
  return {
    read: { refill_rate: read, bucket_capacity: isAboveAdvanced(tier) ? read : 3 * read },
    write: { refill_rate: write, bucket_capacity: tier === 'basic' ? write : 3 * write },
  };
}

/** Every user's token buckets. A refused call costs nothing and gets no `Retry-After`. */
export class Buckets {
  readonly #levels = new Map<string, { tokens: number; atMs: number }>();

  chargeRead(user: User, cost: number): void {
    this.#charge(user, ['read'], limitsOf(user.tier).read, cost);
  }

  /** A write that names no shard is charged to all of them. */
  chargeWrite(user: User, cost: number, shard?: number): void {
    const names = (shard === undefined ? shards : [shard]).map((each) => `write ${each}`);
    this.#charge(user, names, limitsOf(user.tier).write, cost);
  }

  chargeBalance(user: User): void {
    this.#charge(
      user,
      ['balance'],
      { refill_rate: isAboveAdvanced(user.tier) ? 5 : 1, bucket_capacity: 1 },
      1,
    );
  }

  #charge(user: User, names: readonly string[], limit: Limit, cost: number): void {
    const atMs = performance.now();
    const left = names.map((name) => {
      const key = `${user.id} ${user.tier} ${name}`;
      const level = this.#levels.get(key);
      const refilled = level ? level.tokens + ((atMs - level.atMs) * limit.refill_rate) / 1_000 : Infinity;
      return { key, tokens: Math.min(limit.bucket_capacity, refilled) - cost };
    });
    if (left.some(({ tokens }) => tokens < 0)) throw rejection(429, 'too_many_requests');
    for (const { key, tokens } of left) this.#levels.set(key, { tokens, atMs });
  }
}
