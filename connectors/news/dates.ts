const months = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');

/** Those of RFC 822, and others that feeds use and that have one meaning. */
const hoursByZone = new Map(
  Object.entries({
    ...{
      z: 0,
      ut: 0,
      utc: 0,
      gmt: 0,
      est: -5,
      edt: -4,
      cst: -6,
      cdt: -5,
      mst: -7,
      mdt: -6,
      pst: -8,
      pdt: -7,
    },
    ...{
      wet: 0,
      west: 1,
      bst: 1,
      cet: 1,
      cest: 2,
      eet: 2,
      eest: 3,
      msk: 3,
      jst: 9,
      kst: 9,
      aest: 10,
      aedt: 11,
    },
  }),
);

const CLOCK = String.raw`(?:(?:t|,? (?:at |- )?)(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d)(?:[.,]\d+)?)?(?: ?(?<half>[ap])m)? ?(?<zone>.*))?$`;
const spellings = [
  String.raw`^(?<year>\d{4})[-/](?<month>\d\d?)[-/](?<day>\d\d?)`,
  String.raw`^(?:[a-z]+,? ?)?(?<day>\d\d?)[ -](?<month>[a-z]{3})[a-z.]*[ -](?<year>\d{4}|\d\d)`,
  String.raw`^(?:[a-z]+,? )?(?<month>[a-z]{3})[a-z.]* (?<day>\d\d?),? (?<year>\d{4})`,
].map((date) => new RegExp(date + CLOCK));

function minutesAheadIn(zone: string): number {
  const [, sign, hours, minutes = '0'] = /^(?:gmt|utc)? ?([+-])(\d\d?):?(\d\d)?(?: .*)?$/.exec(zone) ?? [];
  if (sign) return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes));
  return zone === '' ? 0 : (hoursByZone.get(zone) ?? NaN) * 60;
}

/**
 * A time with no zone is UTC. One that could be read two ways, such as 01/02/2026, is not read at all,
 * where `Date.parse` would guess and take the machine's zone.
 */
export function timeOf(written = ''): number | undefined {
  const text = written.slice(0, 200).toLowerCase().replaceAll(/\s+/g, ' ').trim();
  const parts = spellings.map((spelling) => spelling.exec(text)?.groups).find(Boolean);
  if (!parts) return undefined;
  const { year = '', month = '', day, hour = '0', minute = '0', second = '0', half, zone = '' } = parts;
  const monthIndex = /\d/.test(month) ? Number(month) - 1 : months.indexOf(month);
  const hours = half ? (Number(hour) % 12) + (half === 'p' ? 12 : 0) : Number(hour);
  const date = new Date(Date.UTC(Number(year.padStart(4, '20')), monthIndex, Number(day)));
  if (date.getUTCMonth() !== monthIndex || hours > 24 || Number(minute) > 59) return undefined;
  const atMs = date.setUTCHours(hours, Number(minute) - minutesAheadIn(zone), Number(second));
  return atMs > 0 ? atMs : undefined;
}
