import { constants, createPublicKey, verify } from 'node:crypto';
import type { Request } from '../common/routes.ts';
import { rejection } from './errors.ts';
import type { Key, Scope } from './exchange/state.ts';

const clockWindowMs = 30_000;

function header(request: Request, name: 'key' | 'timestamp' | 'signature'): string | undefined {
  return request.headers[`kalshi-access-${name}`]?.toString();
}

export function isSigned(request: Request): boolean {
  return header(request, 'key') !== undefined;
}

export function authenticate(keys: readonly Key[], request: Request, nowMs: number): Key {
  const [keyId, timestamp, signature] = [
    header(request, 'key'),
    header(request, 'timestamp'),
    header(request, 'signature'),
  ];
  if (!keyId) throw rejection(401, 'authentication_error', 'INVALID_PARAMETER');
  if (!signature) throw rejection(401, 'signature_is_missing_from_headers');
  if (!timestamp) throw rejection(401, 'timestamp_is_missing_from_headers');
  if (!/^\d{1,18}$/.test(timestamp)) throw rejection(401, 'header_timestamp_is_invalid');
  if (Math.abs(nowMs - Number(timestamp)) > clockWindowMs) throw rejection(401, 'header_timestamp_expired');
  const key = keys.find(({ id }) => id === keyId);
  if (!key) throw rejection(401, 'authentication_error', 'NOT_FOUND');
  if (!isSignedBy(key, `${timestamp}${request.method}${request.path}`, signature)) {
    throw rejection(401, 'authentication_error', 'INCORRECT_API_KEY_SIGNATURE');
  }
  return key;
}

function isSignedBy({ publicKey }: Key, text: string, base64: string): boolean {
  const signature = Buffer.from(base64, 'base64');
  // Node also decodes the URL-safe alphabet, which Kalshi does not.
  if (signature.toString('base64') !== base64) return false;
  const key = createPublicKey(publicKey);
  return key.asymmetricKeyType === 'ed25519'
    ? verify(null, Buffer.from(text), key, signature)
    : verify(
        'sha256',
        Buffer.from(text),
        { key, padding: constants.RSA_PKCS1_PSS_PADDING, saltLength: 32 },
        signature,
      );
}

export function requireScope({ scopes }: Key, scope: Scope): void {
  if (scopes.includes(scope) || (scope.startsWith('write') && scopes.includes('write'))) return;
  throw rejection(403, `insufficient_scope:_${scope}_required`);
}

/** The subaccount that a call means. Undefined when neither the call nor the key names one. */
export function subaccountFor(key: Key, named: number | undefined): number | undefined {
  if (key.subaccount !== undefined && (named ?? key.subaccount) !== key.subaccount) {
    throw rejection(403, 'subaccount_is_restricted_by_API_key');
  }
  return named ?? key.subaccount;
}
