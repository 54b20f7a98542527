import { DetectError, parseFeed as parseAnyFeed } from 'feedsmith';
import { Parser } from 'htmlparser2';
import { Refusal } from '#base/errors.ts';
import { articleOf, lineOf, textOfHtml, textOfTitle, webAddressOf, type Article } from './article.ts';
import { timeOf } from './dates.ts';
import { decodeFeed } from './decode.ts';

const ARTICLES_MAX = 200;

export interface FeedDocument {
  readonly bytes: Uint8Array;
  readonly contentType: string | undefined;
  /** Relative links start from here. */
  readonly url: string;
}

export interface ParsedFeed {
  /** The newest, newest first. */
  readonly articles: readonly Article[];
  /** How long the feed asks to be left alone. */
  readonly restMs: number;
}

type AnyFeed = ReturnType<typeof parseAnyFeed<string>>;

function textOfAtom({ value = '', type = 'text' }: { value?: string; type?: string } = {}): string {
  return type.includes('html') ? textOfHtml(value) : value;
}

function itemsOf({ format, feed }: AnyFeed, base: string): Article[] {
  switch (format) {
    case 'rss':
      return (feed.items ?? []).map(({ guid, ...item }) => {
        const permalink = guid?.isPermaLink !== false && URL.canParse(guid?.value ?? '') ? guid?.value : '';
        return {
          guid: guid?.value,
          headline: textOfTitle(item.title),
          summary: textOfHtml(item.description ?? item.content?.encoded),
          url: webAddressOf(item.link ?? permalink, base),
          publisher: item.source?.title,
          publishedAtMs: timeOf(item.pubDate ?? item.dc?.dates?.[0]),
        };
      });
    case 'rdf':
      return (feed.items ?? []).map((item) => ({
        guid: item.rdf?.about,
        headline: textOfTitle(item.title),
        summary: textOfHtml(item.description ?? item.content?.encoded),
        url: webAddressOf(item.link, base),
        publisher: undefined,
        publishedAtMs: timeOf(item.dc?.dates?.[0]),
      }));
    case 'atom':
      return (feed.entries ?? []).map((entry) => ({
        guid: entry.id,
        headline: textOfAtom(entry.title),
        summary: textOfAtom(entry.summary ?? entry.content),
        url: webAddressOf(
          entry.links?.find(({ rel = 'alternate' }) => rel === 'alternate')?.href,
          webAddressOf(entry.xml?.base ?? feed.xml?.base, base) ?? base,
        ),
        publisher: textOfAtom(entry.source?.title),
        publishedAtMs: timeOf(entry.published ?? entry.updated),
      }));
    case 'json':
      return (feed.items ?? []).map((item) => ({
        guid: item.id,
        headline: item.title ?? '',
        summary: item.summary ?? item.content_text ?? textOfHtml(item.content_html),
        url: webAddressOf(item.url ?? item.external_url, base),
        publisher: undefined,
        publishedAtMs: timeOf(item.date_published ?? item.date_modified),
      }));
  }
}

/** People give the address of a site, which often names its feed. */
function describeWebPage(html: string, base: string): string {
  let feed: string | undefined;
  const onopentag = (name: string, { type = '', href }: Record<string, string>): void => {
    if (name === 'link' && /(rss|atom)\+xml|feed\+json/.test(type)) feed ??= webAddressOf(href, base);
  };
  new Parser({ onopentag }).end(html);
  return `This is a web page, not a feed.${feed ? ` It names a feed at ${feed}` : ''}`;
}

function parseText(text: string, base: string): AnyFeed {
  const refuse = (message: string, cause?: unknown): never => {
    throw new Refusal('invalid_input', message, { cause });
  };
  if (text === '') refuse('The reply is empty.');
  if (/^<(!doctype )?html/i.test(text)) refuse(describeWebPage(text, base));
  try {
    // As an object, so that a JSON feed which quotes some RSS is not taken for RSS.
    return parseAnyFeed(text.startsWith('{') ? JSON.parse(text) : text);
  } catch (error) {
    if (error instanceof DetectError)
      refuse(
        /<html[\s>]/i.test(text)
          ? describeWebPage(text, base)
          : 'This is not an RSS, Atom, RDF or JSON feed.',
      );
    const { message } = ((error as Error).cause ?? error) as Error;
    return refuse(`The feed is malformed: ${lineOf(message)}`, error);
  }
}

export function parseFeed({ bytes, contentType, url }: FeedDocument): ParsedFeed {
  const parsed = parseText(decodeFeed(Buffer.from(bytes), contentType).trim(), url);
  const articles = itemsOf(parsed, url)
    .flatMap((item) => articleOf(item) ?? [])
    .sort((left, right) => (right.publishedAtMs ?? 0) - (left.publishedAtMs ?? 0))
    .slice(0, ARTICLES_MAX);
  return { articles, restMs: parsed.format === 'rss' ? (parsed.feed.ttl ?? 0) * 60_000 : 0 };
}
