import { readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { describeNeeding, sharedPath } from '#testing/needs.ts';
import { timeOf } from './dates.ts';
import { rssAround, rssOf, samples } from './feeds.fixtures.ts';
import { parseApart } from './parse-apart.ts';
import { parseFeed } from './parse-feed.ts';

const documentOf = (content: string | Buffer, contentType?: string) => ({
  bytes: Buffer.from(content),
  contentType,
  url: 'https://wire.example/feed',
});
const read = (content: string | Buffer, contentType?: string) =>
  parseFeed(documentOf(content, contentType)).articles;
const readItem = (inside: string) => read(rssAround(`<item>${inside}</item>`))[0];

const story = {
  headline: 'Café & crème prices rise',
  summary: 'Up 5%. More soon.',
  url: 'https://wire.example/a?x=1&y=2',
  publishedAtMs: Date.parse('2026-05-04T10:00:00Z'),
};

test.each(Object.entries(samples))('%s gives the story, however it was saved', (_format, text) => {
  const saved = [
    [text],
    [`\ufeff${text}`, 'text/xml; charset=iso-8859-1'],
    [`\r\n  ${text.replaceAll('\n', '\r\n')}`],
    [Buffer.from(`\ufeff${text}`, 'utf16le')],
    [Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
    [Buffer.from(text, 'latin1'), 'text/xml; charset="ISO-8859-1"'],
  ] as const;
  for (const [content, type] of saved) expect(read(content, type)).toMatchObject([story]);
});

test('the declaration gives the encoding, unless the header does', () => {
  const declared = `<?xml version="1.0" encoding='windows-1252'?>${rssOf({ title: '\x93caf\xe9\x94' })}`;
  expect(read(Buffer.from(declared, 'latin1'), 'text/xml')[0]!.headline).toBe('“café”');
  expect(read(declared.replace(/[\x93\x94]/g, ''), 'text/xml;charset=utf-8')[0]!.headline).toBe('café');
});

test.each([
  ['utf8', 'ISO-8859-1', 'UTF-8', 'Núñez wins'],
  ['latin1', 'utf-8', 'iso-8859-1', 'Núñez wins'],
  ['latin1', 'binary', 'iso-8859-1', 'Núñez wins'],
  ['utf8', 'binary', 'utf-8', 'Smith wins'],
  ['utf8', '', 'utf-16', 'Smith wins'],
  ['utf16le', 'utf-16', 'utf-16', 'Núñez wins'],
] as const)('%s is read though it is sent as "%s" and declared as %s', (saved, sent, declared, title) => {
  const bytes = Buffer.from(`<?xml version="1.0" encoding="${declared}"?>${rssOf({ title })}`, saved);
  expect(read(bytes, `text/xml; charset=${sent}`)[0]!.headline).toBe(title);
});

test.each([
  ['<title>The &lt;dialog> tag, and x &lt; y</title>', { headline: 'The <dialog> tag, and x < y' }],
  ['<title>Rates &lt;b>rise&lt;/b></title>', { headline: 'Rates rise' }],
  ['<title><![CDATA[It&#8217;s AT&T]]></title>', { headline: 'It’s AT&T' }],
  ['<title>a\0b\u202ec\n d</title>', { headline: 'a bc d' }],
  ['<description>No title.</description>', { headline: 'No title.', summary: '' }],
  [`<title>${'😀'.repeat(400)}</title>`, { headline: `${'😀'.repeat(149)}\ufffd…` }],
  ['<title>A</title><link>javascript:run()</link>', { url: undefined }],
  ['<title>A</title><guid>https://wire.example/7</guid>', { url: 'https://wire.example/7' }],
  ['<title>A</title><guid>7</guid>', { guid: '7', url: undefined }],
  ['<title>A</title><source url="https://b.example/">The B</source>', { publisher: 'The B' }],
])('item %#', (inside, expected) => {
  expect(readItem(inside)).toMatchObject(expected);
});

test('a long feed gives its newest 200, wherever they stand', () => {
  const items = Array.from({ length: 250 }, (_, day) => ({
    title: `Day ${day}`,
    at: new Date((day + 1) * 86_400_000),
  }));
  const headlines = read(rssOf(...items)).map(({ headline }) => headline);
  expect([headlines.length, headlines[0], headlines.at(-1)]).toEqual([200, 'Day 249', 'Day 50']);
});

test.each([
  ['', 'The reply is empty'],
  ['Hello', 'not an RSS, Atom, RDF or JSON feed'],
  ['{"error": "none"}', 'not an RSS, Atom, RDF or JSON feed'],
  [samples.json.slice(0, 80), 'The feed is malformed'],
  [rssAround('<a>'.repeat(1_000)), 'The feed is malformed'],
  ['<?xml version="1.0" encoding="klingon"?><rss/>', 'unknown encoding, "klingon"'],
  [
    '<!DOCTYPE html><link type="application/rss+xml" href="/rss">',
    'names a feed at https://wire.example/rss',
  ],
  ['<!-- Cached --><html><link type="application/atom+xml" href="/a">', 'names a feed at'],
])('bad document %# is refused', (content, words) => {
  expect(() => read(content)).toThrow(words);
});

test("a document's own entities are not expanded", () => {
  const feed = `<!DOCTYPE rss [<!ENTITY a "many"><!ENTITY b "&a;&a;">]>\n${rssAround('<item><title>&b;</title></item>')}`;
  expect(read(feed)[0]!.headline).toBe('&b;');
});

test('a feed that would take minutes to parse is given up, while this thread goes on', async () => {
  const slow = rssAround(`<item><title>A</title><author>${'(a'.repeat(500_000)}</author></item>`);
  await expect(parseApart(documentOf(slow), 1_000)).rejects.toThrow('more than 1 s');
  await expect(parseApart(documentOf('Hello'))).rejects.toThrow('not an RSS');
});

test.each([
  'Mon, 04 May 2026 10:00:00 GMT',
  '\n Monday, 4 May 26  05:00 EST ',
  'Mon, 04 May 2026 15:30:00 +0530',
  'Mon, 04 May 2026 12:00:00 CEST',
  'Mon, 04 May 2026 03:00:00 -0700 (PDT)',
  'May 4, 2026 10:00 AM',
  'May 4, 2026 at 10:00 AM',
  'Monday, May 4, 2026 - 10:00',
  '2026-05-04 10:00:00',
  '2026-05-04T06:00:00.123-04:00',
])('%j is ten o’clock UTC on any machine', (written) => {
  vi.stubEnv('TZ', 'Asia/Tokyo');
  expect(timeOf(written)).toBe(story.publishedAtMs);
});

test.each(['', 'yesterday', '04/05/2026', '2026-02-30', '2026-13-01', '4 May 2026 10:00 IST', '4 Mai 2026'])(
  '%j is no time',
  (written) => {
    expect(timeOf(written)).toBeUndefined();
  },
);

describeNeeding(['shared'], "publishers' feeds", () => {
  test.each([
    ['guardian.rss', 55],
    ['heise.atom', 15],
    ['rss-1.rss', 69],
    ['encoding.rss', 40],
  ])('%s gives its %d items, dated and in plain text', (file, count) => {
    const articles = read(readFileSync(sharedPath('data/feeds', file)));
    expect(articles.filter(({ url, publishedAtMs }) => url && publishedAtMs)).toHaveLength(count);
    expect(articles.map(({ headline, summary }) => headline + summary).join()).not.toMatch(
      /\ufffd|Ã[©§£]|<\/|&\w+;/,
    );
  });
});
