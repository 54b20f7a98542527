export interface Item {
  title: string;
  link?: string;
  summary?: string;
  guid?: string;
  /** Null leaves it undated. */
  at?: Date | null;
}

const escape = (text: string) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
const tag = (name: string, text: string | undefined) => (text ? `<${name}>${escape(text)}</${name}>` : '');

export const rssAround = (items: string) =>
  `<rss version="2.0"><channel><title>Wire</title>${items}</channel></rss>`;

export function rssOf(...items: Item[]): string {
  const written = items.map(({ title, link, summary, guid = title, at = new Date() }) =>
    [
      tag('title', title),
      tag('link', link),
      tag('description', summary),
      tag('guid', guid),
      tag('pubDate', at?.toUTCString()),
    ].join(''),
  );
  return rssAround(written.map((item) => `<item>${item}</item>`).join('\n'));
}

/** The same story in each format. */
export const samples = {
  rss: `<?xml version="1.0"?>
${rssAround(`
  <item>
    <title>Café &amp; crème prices rise</title>
    <link>https://wire.example/a?x=1&amp;y=2</link>
    <description><![CDATA[<p>Up <b>5</b>%.</p><p>More&nbsp;soon.</p><script>run()</script>]]></description>
    <pubDate>Mon, 04 May 2026 06:00:00 EDT</pubDate>
  </item>
`)}
`,
  atom: `<?xml version="1.0"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <title>Wire</title>
  <entry>
    <title type="html">Café &amp;amp; crème prices &lt;i>rise&lt;/i></title>
    <link rel="enclosure" href="/a.mp3"/>
    <link href="/a?x=1&amp;y=2"/>
    <content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>Up 5%.</p><p>More soon.</p></div></content>
    <published>2026-05-04T12:00:00+02:00</published>
    <updated>2026-05-05T12:00:00Z</updated>
  </entry>
</feed>
`,
  rdf: `<?xml version="1.0"?>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/" xmlns:dc="http://purl.org/dc/elements/1.1/">
  <channel><title>Wire</title></channel>
  <item>
    <title>Caf&#233; &amp; crème prices rise</title>
    <link>https://wire.example/a?x=1&amp;y=2</link>
    <description>Up 5%.&lt;br>More soon.</description>
    <dc:date>2026-05-04T10:00Z</dc:date>
  </item>
</rdf:RDF>
`,
  json: JSON.stringify(
    {
      version: 'https://jsonfeed.org/version/1.1',
      title: 'Wire',
      description: 'Once an <rss version="2.0"> feed.',
      items: [
        {
          title: 'Café & crème prices rise',
          url: 'https://wire.example/a?x=1&y=2',
          content_html: '<p>Up 5%.</p>More soon.',
          date_published: '2026-05-04T10:00:00.000Z',
        },
      ],
    },
    null,
    2,
  ),
};
