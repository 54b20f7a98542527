import { CENT, formatCash, ONE, valueOf } from '#base/money/index.ts';
import { feeFor, standardFees } from '#markets/fees.ts';
import { readAmount, readFields, readSize } from '../../frames/fields.ts';
import { readFill } from '../account/records.ts';
import { tickerOf } from '../api/fields.ts';
import { REPORT } from './demo-trades.ts';
import type { DemoTrader } from './demo-trader.ts';
import { failed, ok, warning, type Finding } from './findings.ts';

// One run cannot bring these about, so they are looked for in what the account has done before.

const FEE_SLACK = 100;
const passOver = (): void => undefined;

export async function checkMakerFee({ portfolio, catalog }: DemoTrader): Promise<Finding> {
  const fills = (await portfolio.list('fills', {}))
    .map(readFill)
    .filter(({ liquidity }) => liquidity === 'maker');
  const rows = await catalog.rows([...new Set(fills.map(({ marketId }) => tickerOf(marketId)))], passOver);
  for (const { market } of await catalog.describe(rows, passOver)) {
    const { fees, id } = market;
    if (fees.formula !== 'kalshi' || fees.makerRate === 0 || fees.takerRate === standardFees.kalshi.takerRate)
      continue;
    const fill = fills.find(({ marketId }) => marketId === id)!;
    const expected = feeFor(fees, fill);
    const detail = `A maker fill in ${id} cost ${formatCash(fill.fee)}, and ${formatCash(expected)} was expected.`;
    if (Math.abs(fill.fee - expected) <= FEE_SLACK) return ok(detail);
    return warning(detail, 'Report this. The fee that Kalshi charges is booked, but estimates are off.');
  }
  return warning(
    'This cannot be checked in one run: it needs a resting order that someone else has filled.',
    'Leave an order to fill in a series with maker fees and a multiplier other than 1, and run this again.',
  );
}

export async function checkScalarSettlement({ portfolio, catalog }: DemoTrader): Promise<Finding> {
  const rows = (await portfolio.list('settlements', {})).map((row) => readFields('a settlement', row));
  const row = rows.find(({ market_result }) => market_result === 'scalar');
  const [market] = row ? await catalog.rows([String(row.ticker)], passOver) : [];
  if (!row || !market) {
    return warning(
      'This cannot be checked in one run: it needs a holding that has settled between 0 and 1.',
      'Hold a contract through such a settlement, as after a tie, and run this again.',
    );
  }
  if (!market.result) return failed(`${market.ticker} gives no payout.`, REPORT);
  const net = readSize('yes_count_fp', row.yes_count_fp) - readSize('no_count_fp', row.no_count_fp);
  const expected = valueOf(
    Math.abs(net),
    net > 0 ? market.result.payout : ONE - market.result.payout,
    'down',
  );
  const paid = readAmount('revenue', row.revenue) / 100;
  const detail = `${market.ticker} paid ${formatCash(paid)}, and ${formatCash(expected)} was expected.`;
  return Math.abs(paid - expected) < CENT ? ok(detail) : failed(detail, REPORT);
}
