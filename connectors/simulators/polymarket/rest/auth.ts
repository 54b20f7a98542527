import { createHmac } from 'node:crypto';
import type { Request, Route } from '../../common/routes.ts';
import { isAttested } from '../chain/signatures.ts';
import { badRequest, ClobError } from '../errors.ts';
import { hexOf, uuidOf } from '../ids.ts';
import type { ApiKey, State, Venue } from '../state.ts';
import { get, ok } from './requests.ts';

/** The real tolerance is not published. */
const CLOCK_SLACK_MS = 30_000;

function header({ headers }: Request, name: string): string {
  return String(headers[`poly_${name}`] ?? '');
}

function isTimely(venue: Venue, request: Request): boolean {
  const seconds = header(request, 'timestamp');
  return /^\d+$/.test(seconds) && Math.abs(Number(seconds) * 1_000 - venue.nowMs()) <= CLOCK_SLACK_MS;
}

/** With padding, unlike Node's `base64url`. */
function urlSafe(bytes: Buffer): string {
  return bytes.toString('base64').replaceAll('+', '-').replaceAll('/', '_');
}

export function findKey(state: State, apiKey: string): ApiKey | undefined {
  return Object.hasOwn(state.keys, apiKey) ? state.keys[apiKey] : undefined;
}

/** Level 2: an HMAC over the time, method, path and body. */
export function authenticate(venue: Venue, request: Request): ApiKey {
  const key = findKey(venue.state, header(request, 'api_key'));
  const text = header(request, 'timestamp') + request.method + request.path + request.body;
  const isGenuine =
    key?.signer === header(request, 'address').toLowerCase() &&
    key.passphrase === header(request, 'passphrase') &&
    urlSafe(createHmac('sha256', Buffer.from(key.secret, 'base64url')).update(text).digest()) ===
      header(request, 'signature');
  if (!isGenuine || !isTimely(venue, request)) throw new ClobError(401, 'Unauthorized/Invalid api key');
  return key;
}

/** Level 1: the wallet key's own signature, which earns the credentials of its address and nonce. */
function attestedKey(venue: Venue, request: Request): ApiKey {
  const attestation = {
    address: header(request, 'address'),
    timestamp: header(request, 'timestamp'),
    nonce: header(request, 'nonce') || '0',
    signature: header(request, 'signature'),
  };
  if (!isTimely(venue, request) || !isAttested(attestation)) {
    throw new ClobError(401, 'Invalid L1 Request headers');
  }
  const signer = attestation.address.toLowerCase();
  const labels = [venue.state.world.seed, signer, attestation.nonce];
  return {
    apiKey: uuidOf('key', ...labels),
    secret: urlSafe(Buffer.from(hexOf('secret', ...labels), 'hex')),
    passphrase: hexOf('passphrase', ...labels),
    signer,
  };
}

export function authRoutes(venue: Venue): Route[] {
  const { keys } = venue.state;
  const credentials = ({ apiKey, secret, passphrase }: ApiKey): object => ({ apiKey, secret, passphrase });
  return [
    {
      method: 'POST',
      path: '/auth/api-key',
      handle(request) {
        const key = attestedKey(venue, request);
        if (keys[key.apiKey]) throw badRequest('Could not create api key');
        keys[key.apiKey] = key;
        return ok(credentials(key));
      },
    },
    get('/auth/derive-api-key', (request) => {
      const key = keys[attestedKey(venue, request).apiKey];
      if (!key) throw badRequest('Could not derive api key!');
      return credentials(key);
    }),
    get('/auth/ban-status/closed-only', (request) => {
      authenticate(venue, request);
      return { closed_only: venue.conditions.closedOnly };
    }),
  ];
}
