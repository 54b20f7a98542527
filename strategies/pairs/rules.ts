import { takeAmounts, type Amount } from './amounts.ts';
import { withMonthNames, type Day } from './calendar.ts';
import { takePeriods, type Period } from './periods.ts';
import { plain, sentencesOf } from './text.ts';
import { markDistricts, wordsOf, type Word } from './words.ts';

/** What a market's rules say, as far as patterns can tell. */
export interface Rules {
  /** The sentence that says when the market pays. */
  readonly condition: string;
  /** Its words, without asides and examples. */
  readonly words: readonly Word[];
  /** The text that `words` are read from. */
  readonly wording: string;
  /** The condition's asides and all other sentences, but for the routine ones. */
  readonly provisos: readonly string[];
  /** By subject, the sentences that most rules have. */
  readonly routine: ReadonlyMap<string, string>;
  readonly periods: readonly Period[];
  readonly amounts: readonly Amount[];
  /** All of the rules, in lower case. */
  readonly text: string;
  readonly sources: readonly string[];
  /** By subject, what the rules do about it. */
  readonly clauses: ReadonlyMap<string, string>;
}

const RULES_READ = 6_000;
const CONDITION_READ = 600;

const SOURCES = Object.entries({
  Binance: /\bbinance\b/,
  Coinbase: /\bcoinbase\b/,
  Chainlink: /\bchainlink\b/,
  Pyth: /\bpyth\b/,
  CoinGecko: /\bcoingecko\b/,
  'CF Benchmarks': /\bcf benchmarks|\bbrti\b/,
  'the National Weather Service': /national weather service|\bnws\b|\bnoaa\b/,
  'Weather Underground': /wunderground|weather underground/,
  'The Weather Company': /the weather company/,
  RealClearPolitics: /real ?clear ?pol/,
  'Silver Bulletin': /silver bulletin/,
  VoteHub: /votehub/,
  Gallup: /\bgallup\b/,
  Forbes: /\bforbes\b/,
  'the Bloomberg Billionaires Index': /bloomberg billionaires/,
  Spotify: /\bspotify\b/,
  Billboard: /\bbillboard\b/,
});

function payoutIn(sentence: string): string | undefined {
  if (/50-50|50\/50|\$0?\.50?\b/.test(sentence)) return 'pays half';
  if (/fair (?:market )?price/.test(sentence)) return 'pays a price that the venue sets';
  if (/resolves? (?:to )?"?no\b/.test(sentence)) return 'pays NO';
  return /resolves? (?:to )?"?yes\b/.test(sentence) ? 'pays YES' : undefined;
}

const countsIn = (sentence: string): string | undefined =>
  /\b(?:not|excludes?|excluding|excluded)\b/.test(sentence)
    ? 'does not count'
    : /\b(?:counts?|qualif|includ|suffic|resolve this market to "?yes)/.test(sentence)
      ? 'counts'
      : undefined;

export const EXTRA_TIME = 'Extra time';
export const TIE = 'A tie';
export const CANCELLATION = 'A cancellation';

const CLAUSES: readonly (readonly [
  subject: string,
  mention: RegExp,
  treatment: (sentence: string) => string | undefined,
])[] = [
  [TIE, /\b(?:ends? in|event of|there is) a (?:tie|draw)\b/, payoutIn],
  [CANCELLATION, /\bcancell?ed\b/, payoutIn],
  [
    EXTRA_TIME,
    /\b(?:overtime|extra time|90 minutes|regulation (?:time )?only)\b/,
    (sentence) =>
      /90 minutes|regulation (?:time )?only/.test(sentence) ? 'does not count' : countsIn(sentence),
  ],
  ['An acting or interim holder', /\b(?:acting|interim|caretaker)\b/, countsIn],
  ['An announcement alone', /\b(?:an|the|mere) announcement\b|\bannouncements\b/, countsIn],
  ['Death', /\b(?:dies|death)\b/, (sentence) => payoutIn(sentence) ?? countsIn(sentence)],
];

/** "A blockade counts" and "Blockades will not qualify". */
const COUNTED =
  /^(?:(?:an?|any|the) )?((?:[a-z-]+ ){0,2}?[a-z-]+)(?: alone)?(?: (?:will|would|does|do))?(?: also| not)? (?:counts?|qualify|qualifies)\b/i;

const ASIDE = /\([^)]*\)|\b(?:including|such as|regardless|except|excluding|otherwise)\b.*/gi;

export const SOURCE = 'The source';

/** Sentences that most rules have, by subject. */
const ROUTINE = Object.entries({
  [SOURCE]: /^the (?:primary |main )?(?:resolution )?sources? (?:for this market )?(?:is|are|will be)\b/i,
  'A postponement': /^if (?:it|the \w+) is postponed\b/i,
});

/** The first says nothing new, and a cancellation is among the clauses. */
const NEEDLESS =
  /^(?:otherwise|if not),? (?:it|th(?:is|e) market) (?:will )?resolves? (?:to )?"?no\W*$|^if (?:it|the \w+) is cancell?ed\b/i;

function finePrintOf(parts: readonly string[]): Pick<Rules, 'provisos' | 'routine'> {
  const provisos: string[] = [];
  const routine = new Map<string, string>();
  for (const part of new Set(parts)) {
    const subject = ROUTINE.find(([, start]) => start.test(part))?.[0];
    if (subject !== undefined && !routine.has(subject)) routine.set(subject, part);
    else if (part !== '' && !NEEDLESS.test(part)) provisos.push(part);
  }
  return { provisos, routine };
}

export function rulesOf(
  written: string | undefined,
  near: Day | undefined,
  league: string | undefined,
): Rules | undefined {
  const whole = plain(written?.slice(0, RULES_READ) ?? '');
  if (whole === '') return undefined;
  // Rules that were cut short can end in half a date.
  const sentences = sentencesOf(whole.replace(/ \w*\d$/, ''));
  const deciding = sentences.find((each) => /\b(?:resolves?|settles?)\b/i.test(each)) ?? sentences[0]!;
  const condition = deciding.slice(0, CONDITION_READ);
  const core = condition
    // A term begins in the year after its election.
    .replace(/\bterm (?:beginning|starting|that begins) (?:in|on) (?:\w+ )?(?:\d\d?, )?20\d\d/i, 'term')
    .replace(ASIDE, ' ')
    .replace(
      /(?:then )?th(?:is|e) market (?:will )?(?:resolves?|settles?)(?: to| according to)?(?: "?(?:yes|no)\b"?)?|^if\b/gi,
      ' ',
    );
  const dated = takePeriods(markDistricts(withMonthNames(core)), near);
  const { amounts, rest } = takeAmounts(dated.rest);

  const text = whole.toLowerCase();
  const clauses = new Map<string, string>();
  for (const [subject, mention, treatmentIn] of CLAUSES.filter(([, each]) => each.test(text))) {
    for (const sentence of sentences) {
      const lower = sentence.toLowerCase();
      const treatment = mention.test(lower) ? treatmentIn(lower) : undefined;
      if (treatment === undefined) continue;
      clauses.set(subject, treatment);
      break;
    }
  }
  for (const sentence of /count|qualif/.test(text) ? sentences : []) {
    const subject = COUNTED.exec(sentence)?.[1]?.toLowerCase();
    const lower = sentence.toLowerCase();
    if (subject !== undefined && !CLAUSES.some(([, mention]) => mention.test(lower)))
      clauses.set(`Any ${subject.replace(/(?<![su])s$/, '')}`, countsIn(lower)!);
  }
  const sources = SOURCES.filter(([, mention]) => mention.test(text)).map(([name]) => name);
  let words: Word[] | undefined;
  return {
    condition,
    // Slow to read, and often needed of one side only.
    get words() {
      return (words ??= wordsOf(rest, league));
    },
    wording: rest.replace(/^\s*if\b|[\s,.]+/g, ' ').trim(),
    ...finePrintOf([
      ...(condition.match(ASIDE) ?? []),
      deciding.slice(CONDITION_READ),
      ...sentences.filter((each) => each !== deciding),
    ]),
    periods: dated.periods,
    amounts,
    text,
    sources,
    clauses,
  };
}
