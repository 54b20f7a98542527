import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import http, { type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import https from 'node:https';
import { BlockList, isIP } from 'node:net';
import { networkInterfaces } from 'node:os';
import { callbackify } from 'node:util';
import { codeOf, Refusal } from '../errors.ts';
import { addressIn, kindOfAddress, kindOfHost, type AddressKind } from './addresses.ts';
import { ACCEPTED_ENCODINGS, readBody } from './body.ts';

const REDIRECT_STATUSES = new Set([301, 302, 303, 307, 308]);

export interface GuardedRequest {
  /** They follow every redirect, so allow none when they hold a secret. */
  readonly headers: Readonly<Record<string, string>>;
  /** Makes it a POST. It follows every redirect too. */
  readonly body?: string;
  readonly signal?: AbortSignal;
  readonly bytesMax: number;
  /** For the whole of it: look-ups, redirects and the body. */
  readonly timeoutMs: number;
  readonly redirectsMax: number;
  /** Lets the first URL's own scheme, host and port be private, and no other that it redirects to. */
  readonly ownNetwork: boolean;
  readonly resolve?: (name: string) => Promise<LookupAddress[]>;
}

export interface GuardedReply {
  /** After redirects. */
  readonly url: URL;
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  readonly body: Buffer;
}

function problemWithKind(url: URL, kind: AddressKind, ownNetwork: boolean): string | undefined {
  if (kind === 'reserved') return `${url.host} is a reserved address, which is never fetched`;
  if (kind === 'private' && !ownNetwork) return `${url.host} is on a private network`;
  return undefined;
}

/** Why a URL would be refused, as far as can be told with no look-up. */
export function problemWithUrl(url: URL, ownNetwork: boolean): string | undefined {
  if (url.protocol !== 'http:' && url.protocol !== 'https:') return 'only http and https are fetched';
  if (url.username || url.password) return 'an address may not hold a user name or a password';
  return problemWithKind(url, kindOfHost(url), ownNetwork);
}

/** A public address of this machine's own reaches it from behind its firewall. */
function kindFromHere(address: string): AddressKind {
  const kind = kindOfAddress(address);
  if (kind !== 'public') return kind;
  const own = new BlockList();
  for (const each of Object.values(networkInterfaces()).flat())
    if (each) own.addAddress(each.address, each.family === 'IPv4' ? 'ipv4' : 'ipv6');
  return own.check(address, isIP(address) === 4 ? 'ipv4' : 'ipv6') ? 'private' : 'public';
}

function refuseIf(problem: string | undefined): void {
  if (problem !== undefined) throw new Refusal('forbidden', `Refused: ${problem}.`);
}

/** The addresses of a URL's host, all of them allowed. Connect to these, since a name can answer differently next time. */
export async function allowedAddresses(
  url: URL,
  {
    ownNetwork,
    resolve = (name) => lookup(name, { all: true }),
  }: Pick<GuardedRequest, 'ownNetwork' | 'resolve'>,
): Promise<LookupAddress[]> {
  refuseIf(problemWithUrl(url, ownNetwork));
  const literal = addressIn(url);
  const found =
    literal === undefined ? await resolve(url.hostname) : [{ address: literal, family: isIP(literal) }];
  for (const { address } of found) refuseIf(problemWithKind(url, kindFromHere(address), ownNetwork));
  return found;
}

async function open(url: URL, request: GuardedRequest, signal: AbortSignal): Promise<IncomingMessage> {
  refuseIf(problemWithUrl(url, request.ownNetwork));
  // A literal address is never looked up.
  if (addressIn(url) !== undefined) await allowedAddresses(url, request);
  const checkedLookup = callbackify((_name: string, _options: unknown) => allowedAddresses(url, request));
  const options = {
    method: request.body === undefined ? 'GET' : 'POST',
    headers: { ...request.headers, 'accept-encoding': ACCEPTED_ENCODINGS },
    // A shared agent could hand over a socket that was never checked, or go through a proxy.
    agent: false,
    autoSelectFamily: true,
    lookup: checkedLookup,
    signal,
  };
  const sent = (url.protocol === 'https:' ? https : http).request(url, options).end(request.body);
  // A failure after the headers is reported by the body.
  sent.on('error', () => undefined);
  const [response] = (await once(sent, 'response', { signal })) as [IncomingMessage];
  return response;
}

async function follow(first: URL, request: GuardedRequest, signal: AbortSignal): Promise<GuardedReply> {
  for (let url = first, redirects = 0; ; redirects++) {
    const ownNetwork = request.ownNetwork && url.origin === first.origin;
    const response = await open(url, { ...request, ownNetwork }, signal);
    try {
      const { statusCode: status = 0, headers } = response;
      if (!REDIRECT_STATUSES.has(status))
        return { url, status, headers, body: await readBody(response, request.bytesMax) };
      const next = headers.location === undefined ? null : URL.parse(headers.location, url.href);
      if (!next) throw new Refusal('unavailable', `${url.host} redirects to no valid address.`);
      if (redirects === request.redirectsMax)
        throw new Refusal(
          'unavailable',
          `${first.host} redirects${redirects > 0 ? ` more than ${redirects} times` : ', which is not followed'}.`,
        );
      url = next;
    } finally {
      response.destroy();
    }
  }
}

function describeFailure(code: string): string {
  if (/^(ENOTFOUND|EAI_)/.test(code)) return 'its name was not found';
  if (code === 'ECONNREFUSED') return 'it refused the connection';
  if (code === 'ECONNRESET') return 'it broke off the connection';
  if (code.startsWith('HPE_')) return 'its reply is not valid HTTP';
  if (/CERT|SIGNATURE/.test(code)) return `its certificate is not trusted (${code})`;
  return `the connection failed (${code})`;
}

/** A request to an address that someone else chose. It reaches only public hosts, and every failure is a `Refusal`. */
export async function guardedFetch(url: URL, request: GuardedRequest): Promise<GuardedReply> {
  const timeout = AbortSignal.timeout(request.timeoutMs);
  const signal = request.signal ? AbortSignal.any([timeout, request.signal]) : timeout;
  try {
    return await follow(url, request, signal);
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const cause = timeout.aborted
      ? `it took more than ${request.timeoutMs / 1_000} s`
      : describeFailure(codeOf(error) ?? 'no code');
    throw new Refusal('unavailable', `${url.host} could not be read: ${cause}.`, { cause: error });
  }
}
