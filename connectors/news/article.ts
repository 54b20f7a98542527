import { Parser } from 'htmlparser2';

const HEADLINE_LENGTH_MAX = 300;
const SUMMARY_LENGTH_MAX = 1_000;
const NAME_LENGTH_MAX = 100;
const URL_LENGTH_MAX = 2_000;
const MARKUP_LENGTH_MAX = 20_000;

/** One item of a feed or a search. All of its text is plain, on one line and of bounded length. */
export interface Article {
  /** What its feed calls it. */
  readonly guid: string | undefined;
  readonly headline: string;
  readonly summary: string;
  /** Only ever http or https. */
  readonly url: string | undefined;
  /** Where that is not the feed itself. */
  readonly publisher: string | undefined;
  readonly publishedAtMs: number | undefined;
}

const hiddenTags = new Set(['script', 'style', 'template']);
const inlineTags = new Set(
  'a abbr b cite code em font i mark q s small span strong sub sup time u'.split(' '),
);

export function textOfHtml(html = ''): string {
  let text = '';
  let hiddenDepth = 0;
  const onTag = (step: number) => (name: string) => {
    if (hiddenTags.has(name)) hiddenDepth += step;
    if (!inlineTags.has(name)) text += ' ';
  };
  const ontext = (words: string): void => void (text += hiddenDepth > 0 ? '' : words);
  new Parser({ onopentagname: onTag(1), onclosetag: onTag(-1), ontext }).end(
    html.slice(0, MARKUP_LENGTH_MAX),
  );
  return text;
}

/** RSS does not say whether a title is HTML, and "Rates <b>rise</b>" and "The <dialog> tag" both occur. */
export function textOfTitle(title = ''): string {
  const bounded = title.slice(0, MARKUP_LENGTH_MAX);
  return textOfHtml(/<\/\w+>|<br\b/i.test(bounded) ? bounded : bounded.replaceAll('<', '&lt;'));
}

export function lineOf(text = '', lengthMax = NAME_LENGTH_MAX): string {
  const line = text
    // Soft hyphens split words, and direction marks can make a line read backwards.
    .replaceAll(/[\u00ad\u200b\ufeff\p{Bidi_Control}]/gu, '')
    .replaceAll(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .normalize();
  return (line.length > lengthMax ? `${line.slice(0, lengthMax - 1)}…` : line).toWellFormed();
}

export function webAddressOf(link: string | undefined, base: string): string | undefined {
  const url = link?.trim() ? URL.parse(link, base) : null;
  return url && /^https?:$/.test(url.protocol) && url.href.length <= URL_LENGTH_MAX ? url.href : undefined;
}

/** Gives none for an item with no words. One with no title is headed by its first words. */
export function articleOf(given: Article): Article | undefined {
  const summary = lineOf(given.summary, SUMMARY_LENGTH_MAX);
  const headline = lineOf(given.headline, HEADLINE_LENGTH_MAX) || lineOf(summary, HEADLINE_LENGTH_MAX);
  if (headline === '') return undefined;
  return {
    ...given,
    headline,
    summary: summary === headline ? '' : summary,
    guid: lineOf(given.guid, URL_LENGTH_MAX) || undefined,
    publisher: lineOf(given.publisher) || undefined,
  };
}
