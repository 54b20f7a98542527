export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

/** Whole days since 1970, on the calendar that the venue uses. */
export type Day = number;

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];

export const MONTH =
  '(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)';

/** From 1 to 12, or 0 for what is no month. */
export const monthOf = (name: string): number => MONTHS.indexOf(name.slice(0, 3).toLowerCase()) + 1;

export const dayOf = (year: number, month: number, day: number): Day =>
  Date.UTC(year, month - 1, day) / DAY_MS;
export const yearOf = (day: Day): number => new Date(day * DAY_MS).getUTCFullYear();
export const isoDate = (day: Day): string => new Date(day * DAY_MS).toISOString().slice(0, 10);

/** The year that puts a month and day closest to another day. */
export function nearestYear(month: number, day: number, near: Day): number {
  const year = yearOf(near);
  return year + Math.round((near - dayOf(year, month, day)) / 365);
}

/** US daylight time runs from the second Sunday of March to the first of November. */
function easternLagHours(day: Day): number {
  const sundayFrom = (first: Day): Day => first + ((7 - new Date(first * DAY_MS).getUTCDay()) % 7);
  const year = yearOf(day);
  return day >= sundayFrom(dayOf(year, 3, 8)) && day < sundayFrom(dayOf(year, 11, 1)) ? 4 : 5;
}

export const easternDay = (atMs: number): Day =>
  Math.floor((atMs - easternLagHours(Math.floor(atMs / DAY_MS)) * HOUR_MS) / DAY_MS);

export interface Clock {
  readonly minutes: number;
  /** Such as `ET` or `UTC`. Both venues mean Eastern time when they name none. */
  readonly zone: string;
}

export const CLOCK =
  /\b(?:(\d{1,2})(?::(\d\d))? ?([ap])\.?m\b\.?|(\d{1,2}):(\d\d)(?= ?(?:[ECP][SD]?T|UTC|GMT)\b)|(noon)\b)(?: ?\(?([ECP][SD]?T|UTC|GMT)\b\)?)?/i;

export function clockIn(text: string): Clock | undefined {
  const found = CLOCK.exec(text);
  if (!found) return undefined;
  const [, hour, minute = '0', half, hour24 = '12', minute24 = '0', , zone = 'ET'] = found;
  const minutes = half
    ? ((Number(hour) % 12) + (half.toLowerCase() === 'p' ? 12 : 0)) * 60 + Number(minute)
    : Number(hour24) * 60 + Number(minute24);
  return {
    minutes,
    zone: zone
      .toUpperCase()
      .replace(/^([ECP])[SD]T$/, '$1T')
      .replace('GMT', 'UTC'),
  };
}

const HOURS_BEHIND_EASTERN: Record<string, number> = { CT: 1, PT: 3 };

export function instantOf(day: Day, { minutes, zone }: Clock): number {
  const lagHours = zone === 'UTC' ? 0 : easternLagHours(day) + (HOURS_BEHIND_EASTERN[zone] ?? 0);
  return day * DAY_MS + minutes * 60_000 + lagHours * HOUR_MS;
}

/** Rewrites `2026-03-18`, `3/18/2026` and `18 March 2026` as `Mar 18, 2026`, so that one pattern reads all. */
export function withMonthNames(text: string): string {
  const spell = (whole: string, year: string, month: string, day: string): string =>
    MONTHS[Number(month) - 1] ? `${MONTHS[Number(month) - 1]} ${Number(day)}, ${year}` : whole;
  return text
    .replace(/\b(20\d\d)-(\d\d)-(\d\d)\b/g, spell)
    .replace(/\b(\d\d?)\/(\d\d?)\/(20\d\d)\b/g, (whole, month: string, day: string, year: string) =>
      spell(whole, year, month, day),
    )
    .replace(DAY_FIRST, '$1 $3 $2');
}

const DAY_FIRST = new RegExp(`\\b(on|by|before|for) (\\d\\d?)(?:st|nd|rd|th)? (${MONTH})\\b`, 'gi');
