import { once } from 'node:events';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { callbackify } from 'node:util';
import { codeOf, Refusal } from '../errors.ts';
import { allowedAddresses, type GuardedRequest } from './index.ts';

export interface GuardedPost extends Pick<GuardedRequest, 'headers' | 'ownNetwork' | 'resolve'> {
  readonly body: string;
  /** For the wait for the reply, and for each pause within it. */
  readonly silenceMsMax: number;
  readonly signal: AbortSignal;
  /** Until it is called, nothing has been sent. */
  readonly onConnect?: (() => void) | undefined;
}

async function send(url: URL, request: GuardedPost): Promise<IncomingMessage> {
  const { headers, body, silenceMsMax, signal, onConnect } = request;
  const addresses = await allowedAddresses(url, request);
  const isSecure = url.protocol === 'https:';
  const options = {
    method: 'POST',
    headers,
    // A shared agent could hand over a socket that was never checked, or go through a proxy.
    agent: false,
    autoSelectFamily: true,
    lookup: callbackify((_name: string, _options: unknown) => Promise.resolve(addresses)),
    timeout: silenceMsMax,
    signal,
  };
  const sent = (isSecure ? https : http).request(url, options);
  // A failure after the headers is reported by the body.
  sent.on('error', () => undefined);
  sent.on('socket', (socket) => socket.once(isSecure ? 'secureConnect' : 'connect', () => onConnect?.()));
  sent.on('timeout', () =>
    sent.destroy(new Refusal('unavailable', `${url.host} was silent for ${silenceMsMax / 1_000} s.`)),
  );
  const [response] = (await once(sent.end(body), 'response')) as [IncomingMessage];
  return response;
}

/** A POST under the same guard as `guardedFetch`, for a reply that is read as it comes. It follows no redirect. */
export function guardedPost(url: URL, request: GuardedPost): Promise<IncomingMessage> {
  return send(url, request).catch((error: unknown) => {
    if (error instanceof Refusal) throw error;
    const cause = request.signal.aborted ? 'the wait was given up' : (codeOf(error) ?? 'no code');
    throw new Refusal('unavailable', `${url.host} gave no reply (${cause}).`, { cause: error });
  });
}
