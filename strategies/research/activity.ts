import { CENT, ONE, type Price, type Size } from '#base/money/index.ts';
import { CANDLE_MS, type Candle } from '#markets/candles.ts';
import { logOddsOf } from '../log-odds.ts';
import { describePrice } from '../wording.ts';
import type { Signal, SignalDirection } from './signal.ts';

/** Long enough that Research, woken by a move, still finds it a few minutes later. */
const RECENT_MINUTES_MAX = 5;
const USUAL_MINUTES_MAX = 60;
const USUAL_MINUTES_MIN = 3;

const MOVE_COOLDOWN_MS = 3 * CANDLE_MS;
const MOVE_MIN: Price = 4 * CENT;
const MOVE_MULTIPLE_MIN = 1.5;
/** In log-odds: about 12 cents from even odds, or 5 from 85. */
const MOVE_AT_FULL_STRENGTH = 0.5;

/** Longer than the recent minutes, so that the trades behind one signal are not behind the next. */
const VOLUME_COOLDOWN_MS = 15 * CANDLE_MS;
const VOLUME_MIN: Size = 1_000 * ONE;
const VOLUME_MULTIPLE_MIN = 5;
const VOLUME_MULTIPLE_AT_FULL_STRENGTH = 20;
/** Heavy trading points somewhere only when it has moved the price this far. */
const VOLUME_MOVE_MIN: Price = 2 * CENT;

type Earlier = Pick<Signal, 'kind' | 'mid' | 'atMs'>;

export interface ActivityFacts {
  /** Oldest first. */
  readonly candles: readonly Candle[];
  /** The market's signals of the last 15 minutes. Older ones do no harm. */
  readonly earlier: readonly Earlier[];
  readonly nowMs: number;
}

/** The last few minutes, beside what was usual in the hour before. */
interface Activity {
  readonly minutes: number;
  readonly endMs: number;
  readonly recent: readonly Candle[];
  readonly from: Price;
  readonly mid: Price;
  readonly usualMovePerMinute: number;
  readonly usualVolume: number;
}

type Finding = Omit<Signal, 'mid' | 'atMs'>;

/** An unusual move of the price or, failing that, unusual volume. One pass over an hour of candles. */
export function signalFromCandles({ candles, earlier, nowMs }: ActivityFacts): Signal | undefined {
  const within = (spanMs: number): Earlier[] =>
    earlier.filter(({ kind, atMs }) => kind !== 'news' && nowMs - atMs < spanMs);
  if (within(MOVE_COOLDOWN_MS).some(({ kind }) => kind === 'price')) return undefined;
  const activity = activityOf(candles, nowMs);
  if (!activity) return undefined;

  const reported = within(VOLUME_COOLDOWN_MS);
  const reportedMove = reported
    .filter(({ kind }) => kind === 'price')
    .toSorted((a, b) => a.atMs - b.atMs)
    .at(-1);
  const finding =
    unusualMove(since(reportedMove, activity)) ?? (reported.length > 0 ? undefined : unusualVolume(activity));
  return finding && { ...finding, mid: activity.mid, atMs: nowMs };
}

/** Leaves out the part of a move that already has its signal. */
function since(signal: Earlier | undefined, activity: Activity): Activity {
  if (!signal || signal.atMs < activity.recent[0]!.startMs) return activity;
  const recent = activity.recent.filter(({ startMs }) => startMs > signal.atMs);
  return { ...activity, recent, from: signal.mid ?? activity.mid };
}

function activityOf(candles: readonly Candle[], nowMs: number): Activity | undefined {
  const endMs = nowMs - (nowMs % CANDLE_MS) + CANDLE_MS;
  // Counted on the clock, because a minute with no candle was a quiet one.
  const knownMinutes = (endMs - (candles[0]?.startMs ?? endMs)) / CANDLE_MS;
  const minutes = Math.min(RECENT_MINUTES_MAX, knownMinutes - USUAL_MINUTES_MIN);
  if (minutes < 1) return undefined;
  const usualMinutes = Math.min(USUAL_MINUTES_MAX, knownMinutes - minutes);
  const recentStartMs = endMs - minutes * CANDLE_MS;
  const lastUsual = candles.findLastIndex(({ startMs }) => startMs < recentStartMs);
  const recent = candles.slice(lastUsual + 1).filter(({ startMs }) => startMs < endMs);
  if (recent.length === 0) return undefined;

  let moves = 0;
  let volume = 0;
  for (let index = lastUsual; index >= 0; index--) {
    const candle = candles[index]!;
    if (candle.startMs < recentStartMs - usualMinutes * CANDLE_MS) break;
    moves += Math.abs(candle.close - (candles[index - 1]?.close ?? candle.open));
    volume += candle.volume;
  }
  return {
    minutes,
    endMs,
    recent,
    from: candles[lastUsual]!.close,
    mid: recent.at(-1)!.close,
    usualMovePerMinute: moves / usualMinutes,
    usualVolume: (volume / usualMinutes) * minutes,
  };
}

/** The most unusual of the moves that end now, so that a sharp turn is not lost in what came before it. */
function unusualMove({ recent, from, mid, usualMovePerMinute, endMs }: Activity): Finding | undefined {
  const moves = recent.map(({ startMs }, index) => {
    const start = recent[index - 1]?.close ?? from;
    const minutes = (endMs - startMs) / CANDLE_MS;
    // A price that wanders at random goes as far as the square root of the time.
    const usual = usualMovePerMinute * Math.sqrt(minutes);
    const excess = Math.abs(mid - start) - Math.max(MOVE_MIN, MOVE_MULTIPLE_MIN * usual);
    return { startMs, start, minutes, usual, excess };
  });
  const move = peakOf(moves, ({ excess }) => excess);
  if (!move || move.excess < 0) return undefined;
  const direction = directionOf(mid - move.start);
  return {
    key: `price:${direction}:${move.startMs}`,
    kind: 'price',
    direction,
    strength: Math.min(
      1,
      Math.abs(logOddsOf(mid / ONE) - logOddsOf(move.start / ONE)) / MOVE_AT_FULL_STRENGTH,
    ),
    summary:
      `YES ${direction === 'yes' ? 'rose' : 'fell'} from ${describePrice(move.start)} to ${describePrice(mid)} ` +
      `within ${move.minutes} min, where ${describePrice(move.usual)} is usual.`,
  };
}

function unusualVolume({ minutes, recent, from, mid, usualVolume }: Activity): Finding | undefined {
  const volume = recent.reduce((sum, candle) => sum + candle.volume, 0);
  if (volume < Math.max(VOLUME_MIN, VOLUME_MULTIPLE_MIN * usualVolume)) return undefined;
  // One busy minute on top of a market that never trades must not read as infinitely unusual.
  const multiple = volume / Math.max(usualVolume, VOLUME_MIN / VOLUME_MULTIPLE_MIN);
  return {
    key: `volume:${peakOf(recent, (candle) => candle.volume)!.startMs}`,
    kind: 'volume',
    direction: Math.abs(mid - from) < VOLUME_MOVE_MIN ? 'none' : directionOf(mid - from),
    strength: Math.min(1, multiple / VOLUME_MULTIPLE_AT_FULL_STRENGTH),
    summary:
      `${describeContracts(volume)} contracts traded within ${minutes} min, ` +
      `where ${describeContracts(usualVolume)} is usual.`,
  };
}

/** Of equals, the last. */
function peakOf<Item>(items: readonly Item[], measure: (item: Item) => number): Item | undefined {
  const measures = items.map(measure);
  return items[measures.lastIndexOf(Math.max(...measures))];
}

function directionOf(move: number): SignalDirection {
  return move > 0 ? 'yes' : 'no';
}

function describeContracts(size: number): string {
  return Math.round(size / ONE).toLocaleString('en-US');
}
