import { edgeOf, includesEdge, isOneSided, takeAmounts, type Amount } from './amounts.ts';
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
  /** It has an "and", a clause or a subject such as "a senator", so a denial may be of that part alone. */
  readonly hasParts: boolean;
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

const PARTS =
  /^will (?:an?|some\w*) | (?:and|that|who|he|she|they|will|would|does|did|not to|says?|announces?|declares?|rules?|finds?|confirms?) /i;

const PRIZE = /\b(?:of the year|oscars?|grammys?|emmys?|golden globes?|mvp|champions?)\b/i;

/** Turns of phrase that would otherwise be read as another time or amount. */
const plainly = (sentence: string): string =>
  sentence
    .replace(/\bafter (?=(?:the |its |their )?\w+(?: 20\d\d)? (?:FOMC )?meeting)/i, 'at ')
    .replace(/(?<=\bcontrol .*)\bafter (?=the 20\d\d (?:midterm|election))/i, 'in ')
    .replace(/\((?:party|person)\)/i, '')
    .replace(/\bby 0 ?bps\b/i, 'nothing')
    .replace(/^Will no (?!change)/, 'Will not ');

/** A price that need only touch a line is said in many ways. A line that is "hit" is taken to be above. */
const withTouches = (sentence: string): string =>
  sentence.includes('$')
    ? sentence
        .replace(
          /\b(?:reach(?:es)?|hits?|touch(?:es)?) (?=\$[\d,.]+[kmbt]?(?![\w.,+-]| or | to ))/i,
          'reach at least ',
        )
        .replace(/\b(?:dip|drop|fall)s? to (?=\$[\d,.]+[kmbt]?(?![\w.,+-]| or | to ))/i, 'reach at most ')
        .replace(/\b(?:dip|drop|fall|go|get|cross)(?:e?s)? (?=(?:above|below|under) \$)/i, 'reach ')
        .replace(/\bbe (?=(?:above|below) \$\S+ (?:by|before) )/i, 'reach ')
    : sentence;

/** "Will Democrats win?: Democratic party" says nothing new in its answer. */
function repeats(question: string, answer: string): boolean {
  if (!/^will /i.test(question) || question.includes(' or ')) return false;
  if (answer.length > 3 && question.toLowerCase().includes(answer.toLowerCase())) return true;
  const [asked, answered] = [wordsOf(question), wordsOf(answer)];
  return (
    !/[\d<>]/.test(answer) &&
    answered.length > 0 &&
    answered.every(({ key }) => asked.some((word) => word.key === key))
  );
}

/** Kalshi titles a market with its event's question and then its own answer. This makes one sentence of the two. */
function withAnswer(question: string, answer: string): string {
  if (/^yes$/i.test(answer) || repeats(question, answer)) return question;
  if (/^no$/i.test(answer)) return `${question} not`;
  const [, way, moved, when] = /^How (high|low) will (.+?) (?:get|go)\b(.*)$/i.exec(question) ?? [];
  if (moved !== undefined) {
    const isBareLow = way === 'low' && !/\b(?:below|under|less|lower)\b|[<≤]/i.test(answer);
    return `Will ${moved} ${isBareLow ? 'dip to' : 'reach'} ${answer}${when}`;
  }
  if (question.startsWith('Where will ')) return `${question.slice('Where '.length)} in ${answer}`;
  // A prize's name alone asks who wins it.
  if (PRIZE.test(question) && !/\b(?:will|who|which|win|nomin|final|host|announc)/i.test(question))
    return `Will ${answer} win ${question}`;
  // In "Who will Trump name?" the answer is the verb's object.
  const [, actor, remainder] =
    /^(?:Who|(?:What|Which)(?: \S+)?) will ((?:the )?(?:[A-Z]\S* )+(?!(?:before|by|in|on|this)\b)[a-z]+)\b(.*)$/.exec(
      question,
    ) ?? [];
  if (actor !== undefined && !actor.endsWith(' be')) return `Will ${actor} ${answer}${remainder}`;
  const asked = question.replace(
    /^(?:wh(?:ich|at) (?:(?:part|countr|compan)(?:y|ies)|(?:team|candidate|club|player|movie|film|artist)s?)|when|how (?:many|much))\b/i,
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

/** Kalshi asks ">93°" and answers "94° or above", which is one threshold said twice. */
function withoutRestated(amounts: readonly Amount[]): readonly Amount[] {
  const [answer, asked] = amounts;
  if (amounts.length !== 2 || !amounts.every(isOneSided)) return amounts;
  const step = (edgeOf(answer!) - edgeOf(asked!)) * (answer!.high === Infinity ? 1 : -1);
  const isRestated =
    (answer!.high === Infinity) === (asked!.high === Infinity) &&
    includesEdge(answer!) &&
    !includesEdge(asked!) &&
    step > 0 &&
    step <= 1;
  return isRestated ? [answer!] : amounts;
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
  const dated = takePeriods(
    markDistricts(withMonthNames(withTouches(plainly(sentence)))),
    ticker.day ?? closeDay,
  );
  const { amounts, rest } = takeAmounts(dated.rest);
  const words = wordsOf(rest, league);
  return {
    words: words.filter(({ key }) => key !== 'not'),
    amounts: withoutRestated(distinct(amounts, ({ low, high }) => `${low} ${high}`)),
    periods: narrowest(dated.periods),
    negations: words.filter(({ key }) => key === 'not').length,
    hasParts: PARTS.test(rest),
    quotations: (sentence.match(/"[^"]+"/g) ?? []).map((each) => each.toLowerCase()),
    isOpen,
    ticker,
    league,
    closeDay,
  };
}
