import { guardedFetch } from '#base/guarded-fetch/index.ts';
import type { Article } from './article.ts';
import { parseApart } from './parse-apart.ts';
import { requestLimits, TurnedAway, USER_AGENT, type Source } from './request.ts';

const ACCEPT =
  'application/rss+xml, application/atom+xml, application/feed+json, application/rdf+xml, application/xml;q=0.9, */*;q=0.5';
const VALIDATOR_LENGTH_MAX = 500;

/** What the last good reply said of itself. */
export interface Validators {
  readonly etag: string | null;
  readonly lastModified: string | null;
}

export interface FetchedFeed {
  /** Undefined when it has not changed. */
  readonly changed?: Validators & { readonly articles: readonly Article[] };
  /** How long its publisher asks to be left alone. */
  readonly restMs: number;
}

const kept = (header = ''): string | null =>
  header && header.length <= VALIDATOR_LENGTH_MAX ? header : null;

export async function fetchFeed({
  url,
  ownNetwork,
  etag,
  lastModified,
}: Source & Validators): Promise<FetchedFeed> {
  const reply = await guardedFetch(new URL(url), {
    ...requestLimits,
    redirectsMax: 5,
    ownNetwork,
    headers: {
      'user-agent': USER_AGENT,
      accept: ACCEPT,
      ...(etag !== null && { 'if-none-match': etag }),
      ...(lastModified !== null && { 'if-modified-since': lastModified }),
    },
  });
  const { status, headers, body } = reply;
  const freshMs = Number(/\bmax-age=(\d{1,9})/.exec(headers['cache-control'] ?? '')?.[1] ?? 0) * 1_000;
  if (status === 304) return { restMs: freshMs };
  if (status !== 200) throw new TurnedAway(reply);
  const { articles, restMs } = await parseApart({
    bytes: body,
    contentType: headers['content-type'],
    url: reply.url.href,
  });
  return {
    changed: { articles, etag: kept(headers.etag), lastModified: kept(headers['last-modified']) },
    restMs: Math.max(freshMs, restMs),
  };
}
