import { emptyBook } from '../../common/book.ts';
import type { Outcome } from '../../common/control.ts';
import { decimal, PENNY, UNIT, type Micros } from '../../common/decimal.ts';
import type { Category, MarketScript } from '../../common/market-scripts.ts';
import { hexOf, numberOf } from '../ids.ts';
import type { Market, State, Venue } from '../state.ts';
import { outcomes } from './outcomes.ts';

export const SHARES_MIN: Micros = 5n * UNIT;

const feeRates: Readonly<Record<Category, string>> = {
  Economics: '0.01',
  Weather: '0.01',
  Politics: '0.05',
  Science: '0.05',
  Sports: '0.05',
};
const protocolV2Series = new Set(['SIMBRIDGE', 'SIMPEARLS']);
/** Short-lived, and with the delay of a sports market. */
const RACE_SERIES = 'SIMSNAIL';
const RACE_MEMORY_MS = 86_400_000;

export function listMarket({ state, events }: Venue, script: MarketScript): void {
  const version = protocolV2Series.has(script.seriesKey) ? 'v2' : 'v1';
  const hash = hexOf('condition', script.key);
  // A Protocol V2 position id is its condition's 31 bytes, mostly zero at the end, and the outcome's index.
  const conditionId = version === 'v2' ? `0x01${hash.slice(0, 32)}`.padEnd(66, '0') : `0x${hash}`;
  if (state.markets[conditionId]) return;
  const tokenOf = (index: number): string =>
    String(version === 'v2' ? BigInt(conditionId) + BigInt(index) : BigInt(`0x${hexOf(conditionId, index)}`));
  const negRisk = script.candidate !== undefined;
  const market: Market = {
    script,
    gammaId: numberOf('market', script.key),
    conditionId,
    version,
    negRisk,
    tokens: { yes: tokenOf(0), no: tokenOf(1) },
    book: emptyBook(),
    tick: negRisk ? PENNY / 10n : PENNY,
    feeRate: decimal(feeRates[script.category]),
    delaySeconds: script.seriesKey === RACE_SERIES ? 1 : 0,
    accepting: true,
  };
  state.markets[conditionId] = market;
  forgetOldRaces(state, script.opensAtMs);
  events.emit('listed', market);
}

/** Races that no wallet touched are dropped after a day, so that an idle simulator stays small. */
function forgetOldRaces(state: State, nowMs: number): void {
  for (const { conditionId, script, result, tokens } of Object.values(state.markets)) {
    if (script.seriesKey !== RACE_SERIES || !result || nowMs - result.atMs < RACE_MEMORY_MS) continue;
    const isTouched =
      Object.values(state.orders).some((order) => order.conditionId === conditionId) ||
      Object.values(state.wallets).some(
        ({ chain }) => tokens.yes in chain.tokens || tokens.no in chain.tokens,
      );
    if (!isTouched) delete state.markets[conditionId];
  }
}

export interface Token {
  readonly market: Market;
  readonly outcome: Outcome;
}

export function findToken(state: State, tokenId: string | null): Token | undefined {
  for (const market of Object.values(state.markets)) {
    const outcome = outcomes.find((each) => market.tokens[each] === tokenId);
    if (outcome) return { market, outcome };
  }
  return undefined;
}

export function findMarket(state: State, conditionId: string): Market | undefined {
  return Object.values(state.markets).find((market) => market.conditionId === conditionId.toLowerCase());
}
