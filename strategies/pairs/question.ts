import { takeAmounts, type Amount } from './amounts.ts';
import { easternDay, withMonthNames, type Day } from './calendar.ts';
import { leagueOfCode, codeOfSeries } from './games/leagues.ts';
import { takePeriods, type Period } from './periods.ts';
import type { Side } from './side.ts';
import { plain, splitYesLabel } from './text.ts';
import { tickerOf, type Ticker } from './ticker.ts';
import { markDistricts, wordsOf, type Word } from './words.ts';

/** A title taken apart. */
export interface Question {
  readonly words: readonly Word[];
  readonly amounts: readonly Amount[];
  readonly periods: readonly Period[];
  readonly negations: number;
  /** It has an "and", so a denial may be of each part or of both together. */
  readonly joinsSubjects: boolean;
  /** What it puts in quotation marks, which must be said or written exactly. */
  readonly quotations: readonly string[];
  /** It asks who or which, and does not say which answer is YES. */
  readonly isOpen: boolean;
  readonly ticker: Ticker;
  readonly league: string | undefined;
  readonly closeDay: Day | undefined;
}

const OPEN =
  /^(?:who|which|what|where|when|how)\b|^(?!will ).*\b(?:winner|nominee|champion)\??$|\bup or down\b| or .*\b(?:first|win|higher|more)\b/i;

/** Turns of phrase that would otherwise be read as a time or an amount. */
const plainly = (sentence: string): string =>
  sentence
    .replace(/\bafter (?=(?:the |its |their )?\w+(?: 20\d\d)? (?:FOMC )?meeting)/i, 'at ')
    .replace(/\bby 0 ?bps\b/i, 'nothing');

/** Kalshi titles a market with its event's question and then its own answer. This makes one sentence of the two. */
function withAnswer(question: string, answer: string): string {
  const isRepeated = !question.includes(' or ') && question.toLowerCase().includes(answer.toLowerCase());
  if (/^yes$/i.test(answer) || (isRepeated && /^will /i.test(question) && answer.length > 3)) return question;
  if (/^no$/i.test(answer)) return `${question} not`;
  // In "Who will Trump name?" the answer is the verb's object.
  const [, actor, remainder] =
    /^(?:Who|What|Which \S+) will ((?:the )?(?:[A-Z]\S* )+[a-z]+)\b(.*)$/.exec(question) ?? [];
  if (actor !== undefined && !actor.endsWith(' be')) return `Will ${actor} ${answer}${remainder}`;
  const asked = question.replace(
    /^(?:which (?:party|team|country|candidate|company|club|player)|when|how (?:many|much))\b/i,
    '',
  );
  return `Will ${answer} , ${asked}`;
}

function sentenceOf(title: string): { sentence: string; isOpen: boolean } {
  const { question, yes } = splitYesLabel(title);
  const [, asked, answer] =
    /^(.+\?(?: \(.+\))?) ?[:-] (.+)$/.exec(question) ??
    /^(.+ (?:winner|champion|nominee)): (.+)$/i.exec(question) ??
    [];
  if (yes !== undefined) return { sentence: withAnswer(question, yes), isOpen: false };
  if (asked !== undefined) return { sentence: withAnswer(asked, answer!), isOpen: false };
  return {
    sentence: question.replace(/^No (?!change)/, 'not '),
    isOpen: OPEN.test(question.replace(/ or (?:more|higher)\b/gi, '')),
  };
}

function distinct<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}

/** An event's title often gives the year, or a wider time, that its market's own date falls in. */
function narrowest(periods: readonly Period[]): Period[] {
  const stated = distinct(periods, ({ kind, first, last }) => `${kind} ${first} ${last}`);
  const holds = (wide: Period, other: Period): boolean =>
    wide !== other &&
    wide.kind === 'year' &&
    other.kind !== 'year' &&
    other.last >= wide.first &&
    other.last <= wide.last;
  return stated.filter((period) => !stated.some((other) => holds(period, other)));
}

export function questionOf(side: Side, knownLeague?: string): Question {
  const ticker = tickerOf(side);
  const closeDay = side.closeAtMs === undefined ? undefined : easternDay(side.closeAtMs);
  const league = ticker.series === undefined ? knownLeague : leagueOfCode(codeOfSeries(ticker.series))?.name;
  const { sentence, isOpen } = sentenceOf(plain(side.title));
  const dated = takePeriods(markDistricts(withMonthNames(plainly(sentence))), ticker.day ?? closeDay);
  const { amounts, rest } = takeAmounts(dated.rest);
  const words = wordsOf(rest, league);
  return {
    words: words.filter(({ key }) => key !== 'not'),
    amounts: distinct(amounts, ({ low, high }) => `${low} ${high}`),
    periods: narrowest(dated.periods),
    negations: words.filter(({ key }) => key === 'not').length,
    joinsSubjects: / and /i.test(rest),
    quotations: (sentence.match(/"[^"]+"/g) ?? []).map((each) => each.toLowerCase()),
    isOpen,
    ticker,
    league,
    closeDay,
  };
}
