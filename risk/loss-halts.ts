import type { Cash } from '#base/money/index.ts';
import { limitInCash, type Limits } from './limits.ts';

const DAY_MS = 86_400_000;

/** What the loss halts remember. Plain JSON, so it is stored as it is. */
export interface LossWatch {
  /** Midnight UTC on the desk's clock. */
  readonly dayStartMs: number;
  readonly dayStartEquity: Cash;
  readonly peakEquity: Cash;
  readonly equity: Cash;
}

export interface LossBreach {
  readonly code: 'DAILY_LOSS' | 'DRAWDOWN';
  readonly loss: Cash;
  readonly limit: Cash;
}

const dayStartOf = (atMs: number): number => Math.floor(atMs / DAY_MS) * DAY_MS;

/** Counts both losses from here: for a new desk, and for one that a person resumes. */
export function startLossWatch(equity: Cash, nowMs: number): LossWatch {
  return { dayStartMs: dayStartOf(nowMs), dayStartEquity: equity, peakEquity: equity, equity };
}

/** Gives back the same object when nothing changed, so that the caller knows when to store it. */
export function watchEquity(watch: LossWatch, equity: Cash, nowMs: number): LossWatch {
  const dayStartMs = Math.max(watch.dayStartMs, dayStartOf(nowMs));
  const sameDay = dayStartMs === watch.dayStartMs;
  if (sameDay && equity === watch.equity) return watch;
  return {
    dayStartMs,
    // A day starts where the last one ended. Otherwise a fall across midnight would belong to neither.
    dayStartEquity: sameDay ? watch.dayStartEquity : watch.equity,
    peakEquity: Math.max(watch.peakEquity, equity),
    equity,
  };
}

export function lossBreaches(watch: LossWatch, limits: Limits, bankroll: Cash): LossBreach[] {
  const { dayStartEquity, peakEquity, equity } = watch;
  const losses: LossBreach[] = [
    { code: 'DAILY_LOSS', loss: dayStartEquity - equity, limit: limitInCash(limits, 'dailyLoss', bankroll) },
    { code: 'DRAWDOWN', loss: peakEquity - equity, limit: limitInCash(limits, 'drawdown', bankroll) },
  ];
  return losses.filter(({ loss, limit }) => loss > limit);
}
