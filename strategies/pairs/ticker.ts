import { dayOf, instantOf, monthOf, type Day } from './calendar.ts';
import type { Side } from './side.ts';

/** What the venues' naming conventions put in an id. */
export interface Ticker {
  /** Kalshi's series without `KX`, or the league of a Polymarket slug. In lower case. */
  readonly series?: string;
  readonly year?: number;
  readonly day?: Day;
  readonly startMs?: number | undefined;
  /** In a game's ticker, both teams' codes run together, and the code of the outcome that is YES. */
  readonly teamCodes?: string;
  readonly outcomeCode?: string | undefined;
}

const withoutVenue = (id: string): string => id.replace(/^(kalshi|polymarket):/, '');

function readKalshi(ticker: string): Ticker {
  const [first = '', event = '', ...rest] = ticker.split('-');
  const series = first.replace(/^KX/, '').toLowerCase();
  const dated = /^(\d\d)([A-Z]{3})(\d\d)((?:[01]\d|2[0-3])[0-5]\d)?(.*)$/.exec(event);
  if (dated && monthOf(dated[2]!)) {
    const [, shortYear, month, date, time, tail = ''] = dated;
    const year = 2000 + Number(shortYear);
    const day = dayOf(year, monthOf(month!), Number(date));
    const minutes = Number(time?.slice(0, 2)) * 60 + Number(time?.slice(2));
    const startMs = time ? instantOf(day, { minutes, zone: 'ET' }) : undefined;
    const isGame = tail.length >= 4 && /[A-Z]/.test(tail);
    return { series, year, day, startMs, ...(isGame && { teamCodes: tail, outcomeCode: rest.at(-1) }) };
  }
  // A year comes last, as in `09D26`, or else first, as in `26NOV`. After a state's code it may be a district.
  const year = /^(?:20)?([2-9]\d)(?:[A-Z].*)?$/.exec(event)?.[1];
  const trailing = /^(?:\d\d?[A-Z]+|[A-Z]{3,})([23]\d)$/.exec(event)?.[1];
  const found = trailing ?? year ?? rest.slice(0, -1).find((part) => /^[23]\d$/.test(part));
  return found ? { series, year: 2000 + Number(found) } : { series };
}

function readSlug(slug: string): Ticker | undefined {
  // Polymarket US puts a product code before the league.
  const found = /^(?:(?:a[a-z]{0,4}c|tsc)-)?([a-z\d]+)-[a-z\d-]+?-(20\d\d)-(\d\d)-(\d\d)(?:-|$)/.exec(slug);
  if (!found) return undefined;
  const year = Number(found[2]);
  return { series: found[1]!, year, day: dayOf(year, Number(found[3]), Number(found[4])) };
}

export function tickerOf({ id, eventId = '' }: Side): Ticker {
  const own = withoutVenue(id);
  if (/^[A-Z][A-Z\d]+-[A-Z\d.-]+$/.test(own)) return readKalshi(own);
  return readSlug(own) ?? readSlug(withoutVenue(eventId)) ?? {};
}
