import { topicOf } from './topic.ts';

/** The search service's limit. */
const QUERY_LENGTH_MAX = 500;
const JOINT = ' OR ';

/** Such as `"kevin warsh" AND "fed"`. */
export function queryFor(title: string): string | undefined {
  const topic = topicOf(title);
  if (!topic) return undefined;
  const detail = topic.rival ?? topic.otherNames[0] ?? topic.keywords.slice(0, 1);
  const phrases = [topic.subject, detail]
    .filter(({ length }) => length > 0)
    .map((words) => `"${words.join(' ')}"`);
  // Both sides of a game then ask the same thing.
  return phrases.sort().join(' AND ');
}

/** As many of the queries as fit in one request, going round from the one after `previous`. */
export function nextSearch(
  queries: readonly string[],
  previous: string,
): { query: string; last: string } | undefined {
  const sorted = [...new Set(queries)].filter(({ length }) => length + 2 <= QUERY_LENGTH_MAX).sort();
  const inTurn = [...sorted.filter((each) => each > previous), ...sorted.filter((each) => each <= previous)];
  let search: { query: string; last: string } | undefined;
  for (const last of inTurn) {
    const query = search ? `${search.query}${JOINT}(${last})` : `(${last})`;
    if (query.length > QUERY_LENGTH_MAX) break;
    search = { query, last };
  }
  return search;
}
