import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { guardedFetch } from '#base/guarded-fetch/index.ts';
import { articleOf, textOfHtml, textOfTitle, webAddressOf, type Article } from './article.ts';
import { timeOf } from './dates.ts';
import { requestLimits, TurnedAway, USER_AGENT, type Source } from './request.ts';

const PAGE_SIZE = 100;

const words = z.string().optional().catch(undefined);
const foundSchema = z.object({
  title: words,
  description: words,
  url: words,
  publishedAt: words,
  source: z.object({ name: words }).optional().catch(undefined),
});
const replySchema = z.object({ code: words, articles: z.array(z.unknown()).optional().catch(undefined) });

/** The service's own words are never shown, because they could quote the key. */
const reasonByCode = new Map([
  ['apiKeyInvalid', 'the key is not valid'],
  ['apiKeyDisabled', 'the key is disabled'],
  ['apiKeyExhausted', 'the key has no requests left'],
  ['rateLimited', 'too many requests'],
  ['parameterInvalid', 'it does not accept the query'],
]);

function readReply(body: Buffer): z.output<typeof replySchema> {
  try {
    return replySchema.parse(JSON.parse(new TextDecoder().decode(body)));
  } catch {
    return {};
  }
}

/** One request to NewsAPI's `/v2/everything`, or to a service that answers as it does. Newest first. */
export async function searchNews(source: Source, key: string, query: string): Promise<Article[]> {
  const url = new URL(source.url);
  const parameters = { q: query, searchIn: 'title,description', language: 'en', sortBy: 'publishedAt' };
  for (const [name, value] of Object.entries({ ...parameters, pageSize: String(PAGE_SIZE) }))
    url.searchParams.set(name, value);
  const reply = await guardedFetch(url, {
    ...requestLimits,
    redirectsMax: 0,
    ownNetwork: source.ownNetwork,
    headers: { 'user-agent': USER_AGENT, accept: 'application/json', 'x-api-key': key },
  });

  const { code = '', articles } = readReply(reply.body);
  if (reply.status !== 200) throw new TurnedAway(reply, reasonByCode.get(code));
  if (!articles) throw new Refusal('unavailable', `${url.host} did not answer with a list of articles.`);
  return articles.slice(0, PAGE_SIZE).flatMap((given) => {
    const found = foundSchema.safeParse(given).data;
    // A withdrawn article keeps its place in the list under this title.
    if (!found || found.title === '[Removed]') return [];
    const article = articleOf({
      guid: undefined,
      headline: textOfTitle(found.title),
      summary: textOfHtml(found.description),
      url: webAddressOf(found.url, source.url),
      publisher: found.source?.name,
      publishedAtMs: timeOf(found.publishedAt),
    });
    return article ?? [];
  });
}
