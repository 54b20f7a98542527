import { setOf, wordsOf } from './words.ts';

/** Past this, the same headline or address is taken for a new edition, such as a monthly report. */
export const REPEAT_WINDOW_MS = 24 * 3_600_000;

export interface Telling {
  readonly headline: string;
  readonly url: string | null | undefined;
  readonly source: string;
  readonly atMs: number;
}

const articles = setOf('a an the');
const tracking = /^(utm_.*|at_.*|ns_.*|fbclid|gclid|cmp|cmpid|ocid|ref|rss)$/i;

function addressOf(link: Telling['url']): string | undefined {
  const url = URL.parse(link ?? '');
  if (!url) return undefined;
  const query = [...url.searchParams].filter(([name]) => !tracking.test(name)).map((pair) => pair.join('='));
  return `${url.host.replace(/^www\./, '')}${url.pathname.replace(/\/$/, '')}?${query.sort().join('&')}`;
}

/** The words stay in order: "Lakers beat Celtics" does not repeat "Celtics beat Lakers". */
function wordingOf({ headline, source }: Telling): string {
  const credit = [' - ', ' | ', ' – '].map((mark) => mark + source).find((each) => headline.endsWith(each));
  const bare = headline
    .slice(0, credit ? -credit.length : undefined)
    .replace(/^(breaking|exclusive|update \d+)\s*[:-]/i, '');
  return (
    wordsOf(bare)
      .flatMap(({ text }) => (articles.has(text) ? [] : text))
      .join(' ') || headline
  );
}

/** Leaves out each story that was told within a day of it, at the same address or under the same headline. */
export function withoutRepeats<Story extends Telling>(
  stories: readonly Story[],
  earlier: readonly Telling[],
  linksInFeed: readonly Telling['url'][],
): Story[] {
  // Some feeds give every item their home page, which then tells none of them apart.
  const byAddress = Map.groupBy(linksInFeed, addressOf);
  const marksOf = (telling: Telling): string[] => {
    const address = addressOf(telling.url);
    const isOwn = address !== undefined && (byAddress.get(address)?.length ?? 0) <= 1;
    return isOwn ? [wordingOf(telling), address] : [wordingOf(telling)];
  };
  const timesByMark = new Map<string, number[]>();
  const note = (telling: Telling): void => {
    for (const mark of marksOf(telling)) {
      const times = timesByMark.get(mark) ?? [];
      times.push(telling.atMs);
      timesByMark.set(mark, times);
    }
  };
  earlier.forEach(note);
  return stories.filter((story) => {
    const times = marksOf(story).flatMap((mark) => timesByMark.get(mark) ?? []);
    if (times.some((atMs) => Math.abs(atMs - story.atMs) < REPEAT_WINDOW_MS)) return false;
    note(story);
    return true;
  });
}
