import { isDeepStrictEqual } from 'node:util';
import { Refusal } from '#base/errors.ts';
import type { Price } from '#base/money/index.ts';
import type { Catalogued, Span } from '../venue/connection.ts';
import type { Source } from './source.ts';

export type PeriodMinutes = 1 | 60 | 1_440;

const DAY_MS = 86_400_000;

/** How much is fetched between two saves, which is the most that an interruption costs. */
const pieceMsByPeriod = { 1: 2 * DAY_MS, 60: 14 * DAY_MS, 1_440: 364 * DAY_MS };

export interface HistoryOptions {
  readonly sources: readonly Source[];
  readonly out: string;
  /** Either `fromMs` or `days`, which count back from the end. */
  readonly fromMs?: number | undefined;
  readonly days?: number | undefined;
  /** By default, the time of the first run. */
  readonly toMs?: number | undefined;
  readonly periodMinutes: PeriodMinutes;
  readonly assumedSpread?: Price | undefined;
}

/** Settled by the first run and kept, so that a later one ends with the same files. Plain JSON. */
export interface Plan {
  readonly asked: Readonly<Record<string, unknown>>;
  readonly span: Span;
  readonly markets: readonly Catalogued[];
  readonly warnings: readonly string[];
}

/** Whatever shapes the files, under the name by which a person knows it. It holds no key. */
export function askedIn(options: HistoryOptions): Plan['asked'] {
  const { sources } = options;
  const asked = {
    markets: sources.flatMap(({ selection }) => selection.watchlist).toSorted(),
    filters: sources.flatMap(({ venue, selection }) => selection.filters.map((filter) => [venue, filter])),
    ...Object.fromEntries(sources.map(({ venue, access }) => [`--${venue}-url`, access.endpoint])),
    '--from': options.fromMs,
    '--to': options.toMs,
    '--days': options.days,
    '--period': options.periodMinutes,
    '--assume-spread': options.assumedSpread,
  };
  return JSON.parse(JSON.stringify(asked)) as Plan['asked'];
}

export function checkSameOptions({ asked }: Plan, options: HistoryOptions): void {
  const now = askedIn(options);
  const changed = Object.keys({ ...asked, ...now }).filter(
    (name) => !isDeepStrictEqual(asked[name], now[name]),
  );
  if (changed.length === 0) return;
  throw new Refusal(
    'conflict',
    `${options.out} holds a download made with other options (${changed.join(', ')}). Repeat the first command to finish it, or give another --out.`,
  );
}

export function spanOf(
  { fromMs, toMs: askedToMs = Infinity, days = 0 }: HistoryOptions,
  nowMs: number,
): Span {
  const toMs = Math.min(askedToMs, nowMs);
  const span = { fromMs: fromMs ?? toMs - days * DAY_MS, toMs };
  if (span.fromMs < toMs) return span;
  throw new Refusal('invalid_input', `--from must be ${askedToMs < nowMs ? 'before --to' : 'in the past'}.`);
}

/** The part of the span in which the market existed. */
export function lifeIn({ fromMs, toMs }: Span, { openAtMs, result }: Catalogued): Span {
  return { fromMs: Math.max(fromMs, openAtMs ?? fromMs), toMs: Math.min(toMs, result?.atMs ?? toMs) };
}

export function piecesOf({ fromMs, toMs }: Span, periodMinutes: PeriodMinutes): Span[] {
  const pieceMs = pieceMsByPeriod[periodMinutes];
  return Array.from({ length: Math.ceil((toMs - fromMs) / pieceMs) }, (_, index) => ({
    fromMs: fromMs + index * pieceMs,
    toMs: Math.min(toMs, fromMs + (index + 1) * pieceMs),
  }));
}
