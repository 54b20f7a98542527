import { DAY_MS, instantOf, isoDate, yearOf, type Clock, type Day } from './calendar.ts';
import type { Period } from './periods.ts';
import type { Reading } from './reading.ts';
import { agreement, conflict, contrast, doubt, note, sideNames, type Both, type Finding } from './side.ts';
import { contestWords, electionWords } from './vocabulary.ts';
import { keyOf } from './words.ts';

const [CONTEST, ELECTION] = [contestWords, electionWords].map((words) => new Set([...words].map(keyOf)));

const EVENT = new Set([
  'election',
  'oscar',
  'grammy',
  'emmy',
  'draft',
  'cup',
  'championship',
  'playoff',
  'primary',
]);

/** Two editions of a yearly contest close further apart than this, and one edition seldom does. */
const SAME_EDITION_DAYS = 45;
/** Kalshi leaves more room after a contest than Polymarket, so it seldom closes first by more than this. */
const KALSHI_FIRST_DAYS = 14;
/** A market that closes this long before its title's deadline may not be about all of that time. */
const EARLY_CLOSE_DAYS = 31;
const SAME_MOMENT_MS = 5 * 60_000;

const says = ({ question }: Reading, words: ReadonlySet<string>): boolean =>
  question.words.some(({ key }) => words.has(key) || (words === ELECTION && key.startsWith('district:')));

const clockText = (clock: Clock | undefined): string =>
  clock === undefined || (clock.minutes === 24 * 60 - 1 && clock.zone === 'ET')
    ? ''
    : `${clock.minutes} ${clock.zone}`;

const closesAt = (day: Day, closeDay: Day | undefined): boolean =>
  closeDay !== undefined && Math.abs(closeDay - day - 0.5) <= 1.5;

/** The last day that the rules' condition allows. */
export function deadlineInRules({ rules }: Reading): Period | undefined {
  const dated = rules?.periods.filter(({ hasYear, isVague }) => hasYear && !isVague) ?? [];
  const last = dated.findLast(({ kind }) => kind === 'by');
  // "Between now and December 31" has no "by".
  return (
    last ??
    (/\bbetween\b/.test(rules?.condition ?? '') ? dated.findLast(({ kind }) => kind === 'day') : undefined)
  );
}

/** Settles "by 2027" from the rules or the close. */
function settled(period: Period, reading: Reading): Period {
  if (!period.isVague) return period;
  const inRules = deadlineInRules(reading)?.last;
  const day = [period.first, period.last].find((each) =>
    inRules === undefined ? closesAt(each, reading.question.closeDay) : each === inRules,
  );
  return day === undefined ? period : { ...period, first: day, last: day, isVague: false };
}

function compareStated([a, b]: Both<Period>, isContest: boolean, isFootball: boolean): Finding {
  const both = contrast('The time', `"${a.text}"`, `"${b.text}"`);
  if (!a.hasYear || !b.hasYear) {
    const isSameDate = isoDate(a.last).slice(5) === isoDate(b.last).slice(5);
    return isSameDate ? doubt(`${both} The year is not known.`) : conflict(both);
  }
  const kinds = [a.kind, b.kind].sort().join(' ');
  if (a.isVague || b.isVague) {
    if (a.isVague === b.isVague && a.last === b.last) return agreement(both);
    const overlap = [a.first, a.last].some((day) => day === b.first || day === b.last);
    return overlap ? doubt(`${both} It can mean the start or the end.`) : conflict(both);
  }
  if (kinds === 'season year') {
    // A season is known by the year it ends in, except in American football.
    const [season, year] = a.kind === 'season' ? [a, b] : [b, a];
    if (year.last < season.first || year.first > season.last) return conflict(both);
    return year.last === season.last && !isFootball ? agreement(both) : doubt(both);
  }
  if (a.last !== b.last) {
    const overlap = a.first <= b.last && b.first <= a.last;
    if (isContest && overlap && /day year|span year/.test(kinds)) return doubt(both);
    const years = `${both} They end on ${isoDate(a.last)} and ${isoDate(b.last)}.`;
    return kinds === 'by by' && Math.abs(a.last - b.last) === 1 ? doubt(years) : conflict(years);
  }
  if (clockText(a.clock) !== clockText(b.clock)) {
    const text = `${both} The time of day differs, or only one title gives it.`;
    return a.clock && a.clock.zone === b.clock?.zone ? conflict(text) : doubt(text);
  }
  // A contest may be held more than once before a deadline.
  if (kinds === 'by year' && isContest) return doubt(both);
  if (a.kind === b.kind && a.first === b.first) return agreement(both);
  if (kinds === 'by year') return note(`${both} They are the same only once that year has begun.`);
  return kinds === 'by span' ? doubt(both) : conflict(both);
}

/** The year of a contest whose title has none. */
function editionOf({ rules, question }: Reading): number | undefined {
  const years = new Set(
    rules?.periods
      .filter(({ hasYear, kind }) => hasYear && kind !== 'by' && kind !== 'after')
      .map(({ last }) => yearOf(last)),
  );
  return years.size === 1 ? [...years][0] : question.ticker.year;
}

function compareCloses(readings: Both<Reading>, isContest: boolean): Finding {
  const [a, b] = readings.map(({ question }) => question.closeDay);
  if (a === undefined || b === undefined) return doubt('Nothing shows that both are about the same time.');
  const both = contrast('The close', isoDate(a), isoDate(b));
  if (isContest ? a - b <= SAME_EDITION_DAYS && b - a <= KALSHI_FIRST_DAYS : Math.abs(a - b) <= 1)
    return agreement(both);
  // Kalshi keeps an election open for a year, in case it is contested, and no seat is fought in two years running.
  if (isContest && says(readings[0], ELECTION!) && Math.abs(a - b - 365) <= 7)
    return note(`${both} Kalshi closes elections a year late.`);
  return doubt(both);
}

function compareEditions(readings: Both<Reading>): Finding {
  const [a, b] = readings.map((reading) => {
    const stated = reading.question.periods[0];
    return stated?.hasYear ? yearOf(stated.last) : editionOf(reading);
  });
  if (a !== undefined && b !== undefined) {
    const both = contrast('The year', String(a), String(b));
    if (a === b) return agreement(both);
    // A ticker can carry the year in which a season ends or a prize is given.
    return Math.abs(a - b) === 1 && !says(readings[0], ELECTION!) ? doubt(both) : conflict(both);
  }
  const [year, closeDay] = [a ?? b, readings[a === undefined ? 0 : 1].question.closeDay];
  const byCloses = compareCloses(readings, true);
  if (year === undefined || closeDay === undefined) return byCloses;
  const text = `One is for ${year}, and the other names no year and closes on ${isoDate(closeDay)}.`;
  if (yearOf(closeDay) < year) return conflict(text);
  // An election or a numbered ceremony is held once in its year, but a season runs into the next.
  const isOnceAYear =
    says(readings[0], ELECTION!) ||
    readings.some(({ side }) => /\b\d\d(?:st|nd|rd|th) [A-Z]/.test(side.title));
  const hasBothCloses = readings.every(({ question }) => question.closeDay !== undefined);
  return (hasBothCloses && !isOnceAYear) || yearOf(closeDay) !== year ? byCloses : agreement(text);
}

function compareDeadlines(readings: Both<Reading>): Finding {
  const [a, b] = readings.map((reading) => {
    const stated = reading.question.periods[0];
    return stated
      ? settled(stated, reading)
      : (deadlineInRules(reading) ??
          (reading.rules?.periods.length === 1 ? reading.rules.periods[0] : undefined));
  });
  if (a && b) return compareStated([a, b], false, false);
  const known = a ?? b;
  if (!known) return compareCloses(readings, false);
  const silent = a ? 1 : 0;
  const { closeDay } = readings[silent].question;
  const text = `${sideNames[1 - silent]} says "${known.text}". ${sideNames[silent]} names no time${closeDay === undefined ? '' : ` and closes on ${isoDate(closeDay)}`}.`;
  const isDeadline =
    (known.kind === 'by' || known.kind === 'year') && !known.isVague && clockText(known.clock) === '';
  return isDeadline && closesAt(known.last, closeDay) ? note(text) : doubt(text);
}

function checkOwnClose(reading: Reading, index: number): Finding[] {
  const { closeDay, periods } = reading.question;
  const deadline = periods.find(
    ({ kind, hasYear, isVague }) => (kind === 'by' || kind === 'year') && hasYear && !isVague,
  );
  if (!deadline || closeDay === undefined || deadline.last - closeDay <= EARLY_CLOSE_DAYS) return [];
  // Polymarket often leaves an old close on a market whose rules give the true deadline.
  const isYearOfEvent =
    deadline.kind === 'year' && yearOf(closeDay) === yearOf(deadline.last) && says(reading, EVENT);
  if (
    isYearOfEvent ||
    says(reading, CONTEST!) ||
    reading.rules?.periods.some(({ last }) => Math.abs(last - deadline.last) <= 1)
  )
    return [];
  return [
    doubt(`${sideNames[index]}'s title says "${deadline.text}", but it closes on ${isoDate(closeDay)}.`),
  ];
}

/** What is read on one day can be read at two hours of it. For a price, the close tells the hour if nothing else does. */
export function compareMoments(readings: Both<Reading>, isPrice: boolean): Finding[] {
  if (!readings.every(({ question }) => question.periods[0]?.kind === 'day'))
    return readings.flatMap(checkOwnClose);
  const [a, b] = readings.map(({ question, rules, side }) => {
    const { last, clock: inTitle } = question.periods[0]!;
    const clock = inTitle ?? rules?.periods[0]?.clock;
    if (clock) return instantOf(last, clock);
    // A close at midnight UTC is only a date.
    return isPrice && side.closeAtMs !== undefined && side.closeAtMs % DAY_MS !== 0
      ? side.closeAtMs
      : undefined;
  });
  return a !== undefined && b !== undefined && Math.abs(a - b) > SAME_MOMENT_MS
    ? [doubt(contrast('The moment', new Date(a).toISOString(), new Date(b).toISOString()))]
    : [];
}

/** Two questions are the same only if something shows that they are about the same time. */
export function compareTimes(readings: Both<Reading>): Finding[] {
  const [a, b] = readings.map((reading) =>
    reading.question.periods.map((period) => settled(period, reading)),
  ) as [Period[], Period[]];
  const isContest = readings.every((reading) => says(reading, CONTEST!));
  if (a.length > 0 && a.length === b.length) {
    const isFootball = readings.some(
      ({ side, question }) =>
        question.league === 'nfl' || /\b(?:NFL|[AN]FC|football|heisman|super bowl)\b/i.test(side.title),
    );
    return a.map((period, index) => compareStated([period, b[index]!], isContest, isFootball));
  }
  const stated = [...a, ...b];
  if (stated.length > 1) {
    const list = (periods: Period[]): string =>
      periods.map(({ text }) => `"${text}"`).join(' and ') || 'none';
    return [doubt(contrast('The time', list(a), list(b)))];
  }
  const namesEdition = stated.every(({ kind }) => kind === 'year' || kind === 'season');
  return [isContest && namesEdition ? compareEditions(readings) : compareDeadlines(readings)];
}
