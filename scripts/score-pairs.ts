// The matcher against labelled pairs. Run it with `node scripts/score-pairs.ts ../shared/data/catalogues`.
import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { parse } from 'csv-parse/sync';
import { judgePair, type Judgement } from '#strategies/pairs/judge.ts';
import { proposePairs } from '#strategies/pairs/propose.ts';
import type { Side } from '#strategies/pairs/side.ts';

export interface Labelled {
  readonly kalshi: Side;
  readonly polymarket: Side;
  readonly isTwin: boolean;
  readonly inverted: boolean;
  readonly family: string;
}

type Row = Record<string, string | null | undefined>;

const rowsOf = (folder: string, name: string): Row[] =>
  gunzipSync(readFileSync(path.join(folder, `${name}.jsonl.gz`)))
    .toString()
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as Row);

const timeOf = (text: Row[string]): number | undefined => (text ? Date.parse(text) : undefined);

const familyOf = (text: string, families: Record<string, RegExp>): string =>
  Object.entries(families).find(([, mark]) => mark.test(text))?.[0] ?? 'Other';

export function generalPairs(folder: string): Labelled[] {
  const families = {
    'House races': /House race/,
    'Other elections': /election|nominee|govern|senate|attorney general|primary/i,
    Esports: /^KXCS2/,
    'Sports seasons': /^KX(?:LEADER)?(?:MLB|NBA|NFL|NHL)/,
  };
  return rowsOf(folder, 'pairs-general').map((row) => ({
    kalshi: { id: row.kalshi_id!, title: row.kalshi_title!, closeAtMs: timeOf(row.kalshi_close_time) },
    polymarket: {
      id: row.polymarket_id!,
      title: row.polymarket_title!,
      rules: row.polymarket_rules ?? '',
      closeAtMs: timeOf(row.polymarket_close_time),
    },
    isTwin: row.label === 'true_match',
    inverted: row.polarity === 'inverted',
    family: familyOf(`${row.kalshi_id} ${row.kalshi_title}`, families),
  }));
}

/**
 * The rows that have both titles. Kalshi's is the event's, with no team or line. `withOutcomes` adds the market's
 * own subtitle, as a desk has it, where the label's reason quotes it. Only accepted rows do.
 */
export function sportsPairs(folder: string, withOutcomes: boolean): Labelled[] {
  const families = {
    Spreads: /SPREAD-/,
    Totals: /TOTAL-/,
    'Map winners': /MAP-/,
    'Game winners': /(?:GAME|MATCH)-/,
  };
  return rowsOf(folder, 'pairs-sports')
    .filter((row) => row.kalshi_event_title && row.polymarket_question)
    .map((row) => {
      const outcome = withOutcomes ? /Kalshi '(.+)'\.$/.exec(row.reason!)?.[1] : undefined;
      return {
        kalshi: {
          id: row.kalshi_ticker ?? row.kalshi_event_ticker!,
          title: [row.kalshi_event_title, outcome].filter(Boolean).join(': '),
        },
        polymarket: { id: row.polymarket_slug!, title: row.polymarket_question! },
        isTwin: row.label === 'true_match',
        inverted: row.direction === 'kalshi_yes_eq_poly_no',
        family: familyOf(row.kalshi_event_ticker!, families),
      };
    });
}

/** A third of the Kalshi events, which were not looked at while the first rules were written. */
export const isHeldOut = ({ kalshi }: Labelled): boolean =>
  parseInt(hash('sha256', kalshi.id.split('-').slice(0, 2).join('-')).slice(0, 8), 16) % 3 === 0;

const isRight = (pair: Labelled, { inverted }: Judgement): boolean =>
  pair.isTwin && inverted === pair.inverted;

/** A "same" in the wrong direction counts as wrong. */
export function score(
  pairs: readonly Labelled[],
): Record<'pairs' | 'twins' | 'right' | 'wrong' | 'unsure' | 'denied', number> {
  const counts = { pairs: pairs.length, twins: 0, right: 0, wrong: 0, unsure: 0, denied: 0 };
  for (const pair of pairs) {
    const judgement = judgePair(pair.kalshi, pair.polymarket);
    if (pair.isTwin) counts.twins++;
    if (judgement.verdict === 'same') counts[isRight(pair, judgement) ? 'right' : 'wrong']++;
    else if (pair.isTwin) counts[judgement.verdict === 'unsure' ? 'unsure' : 'denied']++;
  }
  return counts;
}

/** Searches all of one venue's markets against all of the other's. `unlabelled` were judged the same, and have no label. */
export function scoreSearch(
  pairs: readonly Labelled[],
): Record<'twins' | 'proposed' | 'wrong' | 'unlabelled', number> {
  const sidesAt = (venue: 'kalshi' | 'polymarket'): Side[] => [
    ...new Map(pairs.map((pair) => [pair[venue].id, pair[venue]])).values(),
  ];
  const labels = new Map(pairs.map((pair) => [`${pair.kalshi.id} ${pair.polymarket.id}`, pair]));
  const counts = { twins: pairs.filter(({ isTwin }) => isTwin).length, proposed: 0, wrong: 0, unlabelled: 0 };
  for (const candidate of proposePairs(sidesAt('kalshi'), sidesAt('polymarket'))) {
    const pair = labels.get(`${candidate.kalshi} ${candidate.polymarket}`);
    if (pair?.isTwin) counts.proposed++;
    if (candidate.verdict === 'same' && !(pair && isRight(pair, candidate)))
      counts[pair ? 'wrong' : 'unlabelled']++;
  }
  return counts;
}

/** Matches two unrelated lists of settled games, and checks each match against how both venues paid. */
export function scoreResults(folder: string): Record<'same' | 'inverted' | 'paidOtherwise', number> {
  const kalshi = rowsOf(folder, 'kalshi-markets').filter(({ result }) => result === 'yes' || result === 'no');
  const closes = gunzipSync(readFileSync(path.join(folder, '../resolved/polymarket-sports-closes.csv.gz')));
  const polymarket = parse<Row>(closes, { columns: true });
  const paidYes = new Map([
    ...kalshi.map(({ ticker, result }) => [ticker, result === 'yes'] as const),
    ...polymarket.map(({ slug, y }) => [slug, y === '1'] as const),
  ]);
  const same = proposePairs(
    kalshi.map((row) => ({ id: row.ticker!, title: row.title!, rules: row.rules_primary ?? '' })),
    polymarket.map((row) => ({ id: row.slug!, title: `${row.title} (YES is ${row.outcome_1})` })),
  ).filter(({ verdict }) => verdict === 'same');
  return {
    same: same.length,
    inverted: same.filter(({ inverted }) => inverted).length,
    paidOtherwise: same.filter(
      (pair) => (paidYes.get(pair.kalshi) !== paidYes.get(pair.polymarket)) !== pair.inverted,
    ).length,
  };
}

function report(name: string, pairs: readonly Labelled[]): void {
  const notHouse = pairs.filter(({ family }) => family !== 'House races');
  const groups: Record<string, readonly Labelled[] | undefined> = {
    ...Object.groupBy(pairs, ({ family }) => family),
    All: pairs,
    'Held out': pairs.filter(isHeldOut),
    ...(notHouse.length < pairs.length && {
      'Not House': notHouse,
      'Not House, held out': notHouse.filter(isHeldOut),
    }),
  };
  console.log(`\n${name}`);
  console.table(Object.fromEntries(Object.entries(groups).map(([group, own = []]) => [group, score(own)])));
  console.log('Searching all against all:', scoreSearch(pairs));
}

if (import.meta.main) {
  const folder = process.argv[2] ?? '../shared/data/catalogues';
  report('pairs-general', generalPairs(folder));
  report('pairs-sports, as given', sportsPairs(folder, false));
  report("pairs-sports, with Kalshi's outcomes", sportsPairs(folder, true));
  console.log('\nSettled games:', scoreResults(folder));
}
