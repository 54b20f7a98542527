import { guardedFetch } from '#base/guarded-fetch/index.ts';
import { messageOf } from '#base/errors.ts';
import { signedHeaders } from '../webhooks/signature.ts';
import type { Alert } from './alert.ts';
import type { Destination } from './destination.ts';
import type { Message } from './message.ts';

export const POST_TIMEOUT_MS = 10_000;
const PAYLOAD_VERSION = 1;

export interface Delivery {
  /** The same for a retry of the same alerts. */
  readonly id: string;
  readonly companyId: string;
  readonly message: Message;
  readonly alerts: readonly (Pick<Alert, 'topic' | 'title' | 'detail'> & { url: string; at: Date })[];
}

interface Post {
  readonly url: URL;
  readonly body: string;
  readonly headers?: Record<string, string>;
}

const forSlack = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

/** Every kind is sent plain text, so that a market's title can neither format a message nor call on a whole channel. */
async function postFor(
  destination: Destination,
  { id, companyId, message, alerts }: Delivery,
): Promise<Post> {
  const { title, body, url: link, isUrgent } = message;
  const text = [title, body, link].filter(Boolean).join('\n');
  const url = new URL(destination.url);
  switch (destination.kind) {
    case 'telegram':
      url.pathname = `${url.pathname.replace(/\/$/, '')}/bot${destination.botToken}/sendMessage`;
      return {
        url,
        body: JSON.stringify({
          chat_id: destination.chatId,
          text,
          link_preview_options: { is_disabled: true },
        }),
      };
    case 'ntfy': {
      const topic = url.pathname.split('/').at(-1);
      return {
        url: new URL('.', url),
        body: JSON.stringify({
          topic,
          title,
          message: body || title,
          click: link,
          priority: isUrgent ? 4 : 3,
        }),
        headers: destination.token ? { authorization: `Bearer ${destination.token}` } : {},
      };
    }
    case 'slack':
      return { url, body: JSON.stringify({ text: forSlack(text), mrkdwn: false, unfurl_links: false }) };
    case 'webhook': {
      const timestamp = new Date();
      const data = { companyId, title, body, url: link, alerts };
      const json = JSON.stringify({ version: PAYLOAD_VERSION, type: 'alert', timestamp, data });
      return { url, body: json, headers: await signedHeaders([destination.secret!], id, timestamp, json) };
    }
  }
}

export interface Failure {
  readonly problem: string;
  readonly retryAfterSeconds?: number;
}

/** Gives why it was not delivered. A reply's body is not passed on, since it may quote the secret address. */
export async function post(
  destination: Destination,
  ownNetwork: boolean,
  delivery: Delivery,
  signal: AbortSignal,
): Promise<Failure | undefined> {
  const { url, body, headers } = await postFor(destination, delivery);
  try {
    const reply = await guardedFetch(url, {
      ...{ body, ownNetwork, signal, timeoutMs: POST_TIMEOUT_MS, bytesMax: 100_000, redirectsMax: 0 },
      headers: { 'content-type': 'application/json', 'user-agent': 'Vigil', ...headers },
    });
    if (reply.status < 300) return undefined;
    const hint = [400, 401, 403, 404].includes(reply.status)
      ? ' Check the address, the token and the chat or topic.'
      : '';
    return {
      problem: `${url.host} answered ${reply.status}.${hint}`,
      retryAfterSeconds: Number(reply.headers['retry-after']) || 0,
    };
  } catch (error) {
    return { problem: messageOf(error) };
  }
}
