import type { IncomingMessage } from 'node:http';
import { readBody } from '#base/guarded-fetch/body.ts';
import { guardedPost } from '#base/guarded-fetch/post.ts';
import { Refusal } from '#base/errors.ts';
import type { InCompany } from '../actions/lookup.ts';
import type { Core } from '../core.ts';
import { readSecret } from '../secrets/secrets.ts';
import type { Fields } from './dialects/dialect.ts';
import { keyNameOf, type Provider } from './providers.ts';
import { headersOf, REPLY_BYTES_MAX } from './relay.ts';

const SILENCE_MS_MAX = 10 * 60_000;
const CALL_MS_MAX = 60 * 60_000;

/** A provider, with its key. */
export interface Upstream {
  post(path: string, body: Fields, onConnect?: () => void): Promise<IncomingMessage>;
  /** An error may quote the key that it was sent. */
  readonly redact: (text: string) => string;
}

/** Nothing else of the caller's is passed on: a header can choose another account or another price. */
function headersFor({ kind }: Provider, key: string | undefined, given: Headers): Record<string, string> {
  const common = { 'content-type': 'application/json', 'user-agent': 'vigil-desk' };
  if (kind !== 'anthropic') return { ...common, ...(key && { authorization: `Bearer ${key}` }) };
  const beta = given.get('anthropic-beta');
  return {
    ...common,
    'anthropic-version': given.get('anthropic-version') ?? '2023-06-01',
    ...(beta && { 'anthropic-beta': beta }),
    ...(key && { 'x-api-key': key }),
  };
}

export async function openUpstream(
  context: InCompany & { core: Core },
  provider: Provider,
  given: Headers,
): Promise<Upstream> {
  const secret = await readSecret(context, keyNameOf(provider.name));
  // The address was read a moment before the key, and a key goes only to the address that it was given for.
  if (secret && secret.label !== provider.url)
    throw new Refusal('unavailable', 'The provider has just changed. Try again.');
  const key = secret?.value as string | undefined;
  return {
    post: (path, body, onConnect) =>
      guardedPost(new URL(provider.url + path), {
        headers: headersFor(provider, key, given),
        body: JSON.stringify(body),
        ownNetwork: provider.ownNetwork,
        silenceMsMax: SILENCE_MS_MAX,
        signal: AbortSignal.any([context.core.closing, AbortSignal.timeout(CALL_MS_MAX)]),
        onConnect,
      }),
    redact: (text) => (key ? text.replaceAll(key, '[key]') : text),
  };
}

export async function readWhole(reply: IncomingMessage, { redact }: Upstream): Promise<string> {
  return redact((await readBody(reply, REPLY_BYTES_MAX)).toString());
}

export function passOn(reply: IncomingMessage, body: string | ReadableStream<Uint8Array>): Response {
  const status = reply.statusCode ?? 0;
  if (status !== 200 && (status < 400 || status > 599))
    throw new Refusal('unavailable', `It answered ${status}, so its address may be wrong.`);
  return new Response(body, { status, headers: headersOf(reply) });
}
