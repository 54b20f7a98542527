import { ONE, type Cash } from '#base/money/index.ts';
import { defaultGuards, defaultLimits } from '#risk/index.ts';
import { defaultSizingSettings } from '#strategies/trading/settings.ts';

const BANKROLL: Cash = 10_000 * ONE;

/** The terms of the Prediction Market Fund, under which every backtest trades. */
export const fund = {
  bankroll: BANKROLL,
  limits: defaultLimits,
  guards: defaultGuards,
  sizing: defaultSizingSettings,
} as const;
