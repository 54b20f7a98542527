import { createPublicKey, generateKeyPairSync, randomUUID } from 'node:crypto';
import { decimal } from '../../common/decimal.ts';
import type { Key, State, User } from './state.ts';

export interface Credentials {
  readonly keyId: string;
  readonly privateKey: string;
}

/** As Kalshi issues them: RSA in PKCS#1, Ed25519 in PKCS#8. */
export function newCredentials(algorithm: 'rsa' | 'ed25519'): Credentials {
  const pem =
    algorithm === 'rsa'
      ? generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({
          type: 'pkcs1',
          format: 'pem',
        })
      : generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' });
  return { keyId: randomUUID(), privateKey: pem.toString() };
}

export function keyFor({ keyId, privateKey }: Credentials, terms: Omit<Key, 'id' | 'publicKey'>): Key {
  return {
    ...terms,
    id: keyId,
    publicKey: createPublicKey(privateKey).export({ type: 'spki', format: 'pem' }).toString(),
  };
}

const dayMs = 86_400_000;

export function newUser(): User {
  return {
    id: randomUUID(),
    tier: 'basic',
    regionExpiresAtMs: Date.now() + 365 * dayMs,
    cash: [
      { subaccount: 0, shard: 0, amount: decimal('4000') },
      { subaccount: 0, shard: 3, amount: decimal('1000') },
    ],
    orders: [],
    fills: [],
    positions: [],
    settlements: [],
    fundings: [],
    transferIds: [],
  };
}

export function newState(seed: number): State {
  const originMs = Date.now();
  const user = newUser();
  const defaultKey = newCredentials('rsa');
  return {
    world: { venue: 'kalshi', seed, originMs },
    defaultKey,
    keys: [keyFor(defaultKey, { userId: user.id, scopes: ['read', 'write'] })],
    users: [user],
    listings: [],
    pause: 'none',
    // Far nearer than Kalshi's three months, so that the ten days of history lie on both sides of it.
    cutoffMs: originMs - (originMs % dayMs) - 2.5 * dayMs,
    lastSerial: 0,
  };
}
