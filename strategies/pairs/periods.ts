import {
  CLOCK,
  clockIn,
  dayOf,
  MONTH,
  monthOf,
  nearestYear,
  yearOf,
  type Clock,
  type Day,
} from './calendar.ts';

/** A time that a title or a rule names. */
export interface Period {
  /** `by` has only a last day. `year` and `season` also name one edition of a contest. */
  readonly kind: 'by' | 'after' | 'day' | 'span' | 'year' | 'season';
  readonly first: Day;
  readonly last: Day;
  /** "By 2027" and "by March" can mean its start or its end. `first` and `last` are then those two deadlines. */
  readonly isVague: boolean;
  readonly hasYear: boolean;
  readonly clock: Clock | undefined;
  readonly text: string;
}

const YEAR = '20[1-9]\\d';
const NTH = '(?:st|nd|rd|th)?';
const PERIOD = new RegExp(
  '(?:\\b(?<relation>on or before|no later than|before|by|after|until|through|on|in|at|as of|during|for) )?' +
    '(?:(?:the )?(?<end>end of|year-end|EOY) )?(?:the )?(?<![\\w$.,-])(?:' +
    [
      `(?<month>${MONTH})\\.? (?<date>[0-3]?\\d)${NTH}(?: ?- ?(?:(?<lastMonth>${MONTH}) )?(?<lastDate>[0-3]?\\d))?(?![\\d:]|[ap]m)(?:,? (?<dateYear>${YEAR}))?`,
      `(?<wholeMonth>${MONTH})(?:,? (?:of )?(?<monthYear>${YEAR}))?`,
      `Q(?<quarter>[1-4])(?: (?:of )?(?<quarterYear>${YEAR}))?`,
      `(?<season>${YEAR})[-/](?:20)?(?<seasonEnd>\\d\\d)`,
      `(?<year>${YEAR})(?! ?(?:\\+|or (?:more|less|fewer)))`,
      '(?<thisYear>this year|(?<=end of the )year)',
    ].join('|') +
    ')(?![\\w%]|[.,]\\d)',
  'gi',
);
const AT_CLOCK = new RegExp(`(?:\\bat )?${CLOCK.source}`, 'i');
/** A leap year, so that every date exists in it. */
const ANY_YEAR = 2000;

type Groups = Record<string, string | undefined>;

function boundsOf(
  found: Groups,
  near: Day | undefined,
  statedYear: number | undefined,
): Pick<Period, 'kind' | 'first' | 'last' | 'hasYear'> {
  const written = found.dateYear ?? found.monthYear ?? found.quarterYear ?? found.year ?? found.season;
  const month = found.quarter
    ? Number(found.quarter) * 3 - 2
    : monthOf(found.month ?? found.wholeMonth ?? '');
  // A market on "this year" closes at its end or soon after.
  const guessed =
    near === undefined
      ? undefined
      : month
        ? nearestYear(month, Number(found.date ?? 15), near)
        : yearOf(near - 90);
  const known = written ? Number(written) : ((found.thisYear ? undefined : statedYear) ?? guessed);
  const [year, hasYear] = [known ?? ANY_YEAR, known !== undefined];

  if (found.date) {
    const first = dayOf(year, month, Number(found.date));
    const last = found.lastDate
      ? dayOf(year, monthOf(found.lastMonth ?? found.month!), Number(found.lastDate))
      : first;
    return { kind: last === first ? 'day' : 'span', first, last, hasYear };
  }
  if (month)
    return {
      kind: 'span',
      first: dayOf(year, month, 1),
      last: dayOf(year, month + (found.quarter ? 3 : 1), 0),
      hasYear,
    };
  const lastYear = found.seasonEnd ? 2000 + Number(found.seasonEnd) : year;
  return {
    kind: found.season ? 'season' : 'year',
    first: dayOf(year, 1, 1),
    last: dayOf(lastYear, 12, 31),
    hasYear,
  };
}

/** Takes the times out of a text. A date with no year gets the text's one year, or else that nearest to `near`. */
export function takePeriods(text: string, near: Day | undefined): { periods: Period[]; rest: string } {
  const periods: Period[] = [];
  const clock = clockIn(text);
  const years = new Set(text.match(/(?<![\w$.,-])20[1-9]\d(?![\w-])/g));
  const statedYear = years.size === 1 ? Number([...years][0]) : undefined;

  const rest = (clock ? text.replace(AT_CLOCK, ' ') : text).replace(PERIOD, (whole, ...groups: unknown[]) => {
    const found = groups.at(-1) as Groups;
    const relation = found.relation?.toLowerCase() ?? '';
    // May and March are also names and verbs.
    if (
      /^(?:may|march|mar|jan|april|june|august)$/i.test(whole) &&
      !/^(?:meeting|\?|$)/i.test(text.slice((groups.at(-3) as number) + whole.length).trim())
    )
      return whole;
    const bounds = boundsOf(found, near, statedYear);
    const { first, last, kind } = bounds;
    const add = (changes: Partial<Period>): number =>
      periods.push({ ...bounds, isVague: false, clock, text: whole, ...changes });

    if (relation === 'after') add({ kind: 'after', first: last });
    else if (relation === 'before' && !found.end) add({ kind: 'by', first: first - 1, last: first - 1 });
    else if (relation === 'by' && !found.end && kind !== 'day')
      add({ kind: 'by', first: first - 1, isVague: true });
    else if (/before|by|later|until|through/.test(relation)) add({ kind: 'by', first: last });
    else add(found.end ? { kind: 'day', first: last } : {});
    // What lasts until a day is not what happens by it.
    return /^(?:until|through)$/.test(relation) ? ' until , ' : ' , ';
  });
  return periods.length === 0 && clock ? { periods, rest: text } : { periods, rest };
}
