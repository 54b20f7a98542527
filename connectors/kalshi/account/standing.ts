import type { Market } from '#markets/market.ts';
import { readFields, readList, unexpected, type Fields } from '../../frames/fields.ts';
import type { RateLimit } from '../../venue/token-bucket.ts';
import { CALL_TOKENS, type KalshiClient } from '../api/client.ts';
import { ignoring } from '../api/errors.ts';
import { optionalTime, readFlag, readWhole } from '../api/fields.ts';

const ATTESTED_CATEGORIES = ['sports', 'elections', 'entertainment'];
export const ATTESTATION_NOTICE_MS = 3 * 86_400_000;

export function readRateLimit(name: string, value: unknown): RateLimit {
  const bucket = readFields(name, value);
  const capacity = readWhole('bucket_capacity', bucket.bucket_capacity);
  const refillPerSecond = readWhole('refill_rate', bucket.refill_rate);
  if (capacity < CALL_TOKENS || refillPerSecond === 0)
    throw unexpected(name, capacity, 'enough for one call');
  return { capacity, refillPerSecond };
}

export interface KeyList {
  readonly keys: readonly Fields[];
  readonly attestedUntilMs: number | undefined;
}

export function readKeyList(client: KalshiClient): Promise<KeyList> {
  return client.get('/api_keys', {}, (body) => ({
    keys: readList('api_keys', body.api_keys).map((key) => readFields('a key', key)),
    attestedUntilMs: optionalTime('api_key_region_expiration_ts', body.api_key_region_expiration_ts),
  }));
}

/** Whether Kalshi returns collateral across an event's markets, which changes cash in ways we do not book. */
export function readNetting(client: KalshiClient, subaccount: number): Promise<boolean> {
  return client.get('/portfolio/subaccounts/netting', {}, (body) =>
    readList('netting_configs', body.netting_configs)
      .map((config) => readFields('a netting setting', config))
      .some((config) => config.subaccount_number === subaccount && readFlag('enabled', config.enabled)),
  );
}

/** The account's settings that decide what it may trade, and how fast. */
export class Standing {
  #isNetting = false;
  #attestedUntilMs = Infinity;

  holdOn(market: Market | undefined): string | undefined {
    if (this.#isNetting) return 'collateral return is on at Kalshi, and Vigil needs it off';
    const needsAttestation = ATTESTED_CATEGORIES.includes(market?.category?.toLowerCase() ?? '');
    const hasLapsed = needsAttestation && this.#attestedUntilMs <= Date.now();
    return hasLapsed
      ? `${market?.category} markets need the location to be confirmed again at Kalshi`
      : undefined;
  }

  get lapsesSoon(): boolean {
    return this.#attestedUntilMs < Date.now() + ATTESTATION_NOTICE_MS;
  }

  /** A key that is locked to a subaccount may be denied any of these. */
  async read(client: KalshiClient, subaccount: number): Promise<void> {
    const denied = ignoring('forbidden', 'not_found');
    this.#isNetting = (await readNetting(client, subaccount).catch(denied)) ?? false;
    this.#attestedUntilMs = (await readKeyList(client).catch(denied))?.attestedUntilMs ?? Infinity;
    await client
      .get('/account/limits', {}, (body) => {
        client.reads.limit = readRateLimit('read', body.read);
        client.writes.limit = readRateLimit('write', body.write);
      })
      .catch(denied);
  }
}
