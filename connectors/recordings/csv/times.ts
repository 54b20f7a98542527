import { quoted, Unreadable } from '../../frames/fields.ts';
import { epochMsOf, isPlausibleTime } from '../../frames/times.ts';
import type { ColumnMap } from './column-map.ts';
import { Habit } from './habit.ts';
import { respelled } from './time-spellings.ts';
import { TimeZone } from './time-zone.ts';

type Day = readonly [year: number, month: number, day: number];

export const DAY_MS = 86_400_000;
const MINUTE_MS = 60_000;
const TIME_LENGTH_MAX = 80;
const SPREADSHEET_DAY_ZERO_MS = Date.UTC(1899, 11, 30);
const MONTHS = 'january february march april may june july august september october november december';

const CLOCK =
  /(?:t|,? (?:at )?)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?([ap]m)? ?(?:z|utc|gmt)? ?(?:([+-])(\d\d?):?(\d\d)?)?$/;
const ISO_UTC = /^\d{4}-\d\d-\d\dT([01]\d|2[0-3]):([0-5]\d):([0-5]\d)Z$/;
/** Most files have one of these, which need no respelling. */
const USUAL = /^(?:1\d{9,18}|\d{4}-\d\d-\d\d[t ]\d\d:[\d:.+-]+z?)$/;
const ZONED = /:\d\d.*(z|utc|gmt|[+-]\d[\d:]*)$/;
const GROUPED_EPOCH = /^\d([,. ]\d{3}){3,}$/;
const ROUNDED_EPOCH = /^\d[.,]\d+e\+\d+$/i;
/** Both venues state their times in it. */
const EASTERN = / et$/;

/** Reads one file's times in the common spellings. A time with no zone is in UTC, unless the map names one. */
export class TimeCells {
  readonly dateOrder: Habit<string>;
  readonly #zone: TimeZone | undefined;
  #eastern: TimeZone | undefined;
  #isoDay = { text: ' ', startMs: NaN };

  constructor({ dates, zone }: ColumnMap = {}) {
    this.dateOrder = new Habit(dates);
    this.#zone = zone === undefined ? undefined : new TimeZone(zone);
  }

  /** For when something became known: a date alone may mean any moment of that day, so it is taken as the last. */
  latest(column: string, cell: string, line: number): number {
    return this.#spelled(column, cell, line, DAY_MS - 1);
  }

  time(column: string, cell: string, line: number): number {
    const iso = ISO_UTC.exec(cell);
    if (!iso) return this.#spelled(column, cell, line, 0);
    // Most rows fall on the day of the one before.
    if (!cell.startsWith(this.#isoDay.text)) {
      this.#spelled(column, cell, line, 0);
      this.#isoDay = { text: cell.slice(0, 10), startMs: Date.parse(cell.slice(0, 10)) };
    }
    return this.#isoDay.startMs + (Number(iso[1]) * 60 + Number(iso[2])) * MINUTE_MS + Number(iso[3]) * 1000;
  }

  /** `intoDayMs` is the time of day that a date alone stands for. */
  #spelled(column: string, cell: string, line: number, intoDayMs: number): number {
    const written =
      cell.length > TIME_LENGTH_MAX ? '' : cell.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ');
    const whole = USUAL.test(written) ? written : respelled(written);
    const text = whole.replace(EASTERN, '');
    const doubt = (): string =>
      `${column} is ${quoted(cell)}, which may have the day or the month first. Write dates as 2026-03-14, or give --map dates=dmy or dates=mdy`;
    const isDate = intoDayMs > 0 && !/:|^\d+[.,]\d+$/.test(text) && !isUnixTime(text);
    const atMs = this.#read(text, line, doubt) + (isDate ? intoDayMs : 0);
    if (isPlausibleTime(atMs)) {
      const zone = text === whole ? this.#zone : (this.#eastern ??= new TimeZone('America/New_York'));
      if (!zone || ZONED.test(text) || isUnixTime(text)) return atMs;
      const utcMs = zone.utcOf(atMs);
      if (utcMs !== undefined) return utcMs;
      const problem = 'which a change of the clocks repeats or skips. Add its offset, such as -05:00';
      throw new Unreadable(`${column} is ${quoted(cell)}, ${problem}`);
    }
    const fix = ROUNDED_EPOCH.test(cell)
      ? 'A spreadsheet has rounded it: save that column as a date, or as a number with all its digits'
      : 'Write it like 2026-03-14T15:30:00Z, in a year from 2000 to 2099';
    throw new Unreadable(`${column} is ${quoted(cell)}, which is not a time that can be read. ${fix}`);
  }

  #read(text: string, line: number, doubt: () => string): number {
    if (/^\d+([.,]\d+)?$/.test(text)) return numericTime(Number(text.replace(',', '.')));
    if (GROUPED_EPOCH.test(text)) return numericTime(Number(text.replace(/\D/g, '')));
    const clock = CLOCK.exec(text);
    const day = this.#day(text.slice(0, clock?.index), line, doubt);
    return day ? startOfDay(day) + (clock ? sinceMidnightMs(clock) : 0) : NaN;
  }

  #day(text: string, line: number, doubt: () => string): Day | undefined {
    const yearFirst = /^(\d{4})([-/.])(\d\d?)\2(\d\d?)$/.exec(text);
    if (yearFirst) return [Number(yearFirst[1]), Number(yearFirst[3]), Number(yearFirst[4])];

    // With dashes, a two-digit year could stand at either end.
    const yearLast = /^(\d\d?)([-/.])(\d\d?)\2(\d{4}|(?<!-)\d\d)$/.exec(text);
    if (!yearLast) return namedDay(text);
    const [a, b, year] = [Number(yearLast[1]), Number(yearLast[3]), fullYear(yearLast[4]!)];
    if (a === b) return [year, b, a];
    if (a <= 12 && b <= 12) {
      const order = this.dateOrder[yearLast[2] === '.' ? 'presume' : 'decide']('dmy', line, doubt);
      return order === 'dmy' ? [year, b, a] : [year, a, b];
    }
    this.dateOrder.show(a > 12 ? 'dmy' : 'mdy');
    return a > 12 ? [year, b, a] : [year, a, b];
  }
}

const isUnixTime = (text: string): boolean => /^\d{9}/.test(text) || GROUPED_EPOCH.test(text);

/** A Unix time, or a spreadsheet's count of days. */
function numericTime(value: number): number {
  return epochMsOf(value) ?? SPREADSHEET_DAY_ZERO_MS + Math.round(value * DAY_MS);
}

/** `14 Mar 2026`, `14-Mar-26` or `Saturday, March 14th, 2026`. */
function namedDay(text: string): Day | undefined {
  const words = text.replace(/^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? |(?<=\d)(st|nd|rd|th)/g, '');
  const match = /^(?:(\d\d?)[-. ]+([a-z]{3,})|([a-z]{3,})[-. ]+(\d\d?))[-., ]+(\d{4}|\d\d)$/.exec(words);
  if (!match) return undefined;
  const month = MONTHS.split(' ').findIndex((name) => name.startsWith(match[2] ?? match[3]!)) + 1;
  return [fullYear(match[5]!), month, Number(match[1] ?? match[4])];
}

const fullYear = (digits: string): number => Number(digits) + (digits.length === 2 ? 2000 : 0);

function startOfDay([year, month, day]: Day): number {
  const startMs = Date.UTC(year, month - 1, day);
  // Date.UTC would turn 30 February into 2 March.
  return new Date(startMs).getUTCMonth() === month - 1 ? startMs : NaN;
}

function sinceMidnightMs(clock: RegExpExecArray): number {
  const [, hours, minutes, seconds = '0', fraction = '', half, sign, zoneHours = '0', zoneMinutes = '0'] =
    clock;
  if (Number(hours) > (half ? 12 : 23) || Number(minutes) > 59 || Number(seconds) > 59) return NaN;
  if (Number(zoneHours) > 14 || Number(zoneMinutes) > 59) return NaN;
  const hour = half ? (Number(hours) % 12) + (half === 'pm' ? 12 : 0) : Number(hours);
  const zoneOffset = (sign === '-' ? -1 : 1) * (Number(zoneHours) * 60 + Number(zoneMinutes));
  const milliseconds = Number(fraction.padEnd(3, '0').slice(0, 3));
  return (hour * 60 + Number(minutes) - zoneOffset) * MINUTE_MS + Number(seconds) * 1000 + milliseconds;
}
