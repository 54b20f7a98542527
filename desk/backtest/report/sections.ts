import { describeCash, parseDecimal } from '#base/money/index.ts';
import type { Estimate } from '#strategies/scoring/bootstrap.ts';
import type { Comparison } from '#strategies/scoring/scorecard.ts';
import { EVENTS_MIN } from '#strategies/scoring/verdict.ts';
import type { ParameterValues } from '#strategies/strategy.ts';
import type { BacktestResult } from '../result.ts';

type Row = readonly [label: string, figure: string, note?: string];

/** The terminal and the page show the same figures in the same words. */
export interface Section {
  readonly title: string;
  readonly rows: readonly Row[];
}

const passPhrases: Readonly<Record<string, string>> = {
  no_quote: 'No quote to trade on',
  no_edge: 'No edge after fees',
  low_return: 'Too low a yearly return',
  holds_other_side: 'Holding the other side',
  at_target: 'Already at its stake',
  thin_book: 'Too little on offer',
  too_small: 'Too small an order',
  basket_open: 'A basket was already open',
  basket_failed: 'Its last basket had just failed',
  loss_limit: 'Stopped by a loss limit',
};

const choicePhrases = {
  profit: 'most profit so far',
  brier: 'best Brier score so far',
  order: 'the first, as all did alike so far',
};

const dollars = (decimal: string): string => describeCash(parseDecimal(decimal));
export const minuteOf = (iso: string): string => iso.slice(0, 16).replace('T', ' ');
export const whole = (count: number): string => count.toLocaleString('en-US');
export const counted = (count: number, noun: string): string =>
  `${whole(count)} ${noun}${count === 1 ? '' : 's'}`;

const signed = (value: number, decimals: number): string =>
  value.toLocaleString('en-US', {
    ...{ minimumFractionDigits: decimals, maximumFractionDigits: decimals },
    signDisplay: 'exceptZero',
  });
const percent = (share: number): string => `${signed(100 * share, 1)}%`;
const score = (value: number): string => signed(value, 4);
const cents = (value: number): string => `${signed(100 * value, 2)}¢`;

function intervalOf<End>(ends: readonly End[] | null, write: (end: End) => string, events: number): string {
  if (!ends) return 'too few events for an interval';
  return `95% interval ${ends.map(write).join(' to ')}${events < EVENTS_MIN ? ', unreliable with so few events' : ''}`;
}

export const describeParams = (params: ParameterValues): string =>
  Object.entries(params)
    .map(([name, value]) => `${name}=${value}`)
    .join(', ');

export function scopeOf({ markets, from, to, windows }: BacktestResult): string {
  return `${counted(markets, 'market')}, ${minuteOf(from)} to ${minuteOf(to)} UTC${windows ? ', out of sample' : ''}`;
}

function moneyRows({
  pnl,
  pnlInterval,
  eventsTraded,
  fees,
  drawdown,
  lockedCapital: locked,
}: BacktestResult): Row[] {
  const yearly = locked.yearlyReturn === null ? '' : `; ${percent(locked.yearlyReturn)} a year`;
  return [
    ['Profit after fees', dollars(pnl), intervalOf(pnlInterval, dollars, eventsTraded)],
    ['Fees', dollars(fees)],
    ['Largest drawdown', dollars(drawdown)],
    [
      'Return on locked capital',
      locked.return === null ? 'none' : percent(locked.return),
      `on a mean of ${dollars(locked.mean)}, at most ${dollars(locked.peak)}${yearly}`,
    ],
  ];
}

function tradingRows(result: BacktestResult): Row[] {
  const { fills, orders, eventsTraded, positions, halts } = result;
  const { opened, ...endings } = result.baskets;
  const rows = fills.length > 0 ? moneyRows(result) : [];
  rows.push([
    'Fills',
    whole(fills.length),
    `in ${counted(eventsTraded, 'event')}, from ${counted(orders, 'order')}`,
  ]);
  const ended = Object.entries(endings)
    .filter(([, count]) => count > 0)
    .map(([ending, count]) => `${whole(count)} ${ending}`);
  if (opened > 0) rows.push(['Baskets', whole(opened), ended.join(', ')]);
  const marked = positions.reduce((sum, { value }) => sum + parseDecimal(value), 0);
  if (positions.length > 0)
    rows.push(['Open at the end', whole(positions.length), `marked at ${describeCash(marked)}`]);
  if (halts.length > 0) rows.push(['Loss limits reached', whole(halts.length), describeHalts(halts)]);
  return rows;
}

function describeHalts(halts: BacktestResult['halts']): string {
  const last = halts.find(({ code }) => code === 'DRAWDOWN');
  return last
    ? `the drawdown ended new risk at ${minuteOf(last.at)}`
    : `the daily one, first at ${minuteOf(halts[0]!.at)}`;
}

function scoreRows({ scores, forecasts }: BacktestResult): Row[] {
  const compared = (name: string, comparison: Comparison | null): Row[] =>
    comparison
      ? [
          [
            `${name} score`,
            comparison.strategy.toFixed(4),
            `the market's is ${comparison.market.toFixed(4)}; lower is better`,
          ],
          estimated(`${name} gain on the market`, comparison.gain, score),
        ]
      : [];
  const estimated = (label: string, { value, interval }: Estimate, write: typeof score): Row => [
    label,
    write(value),
    intervalOf(interval, write, scores.events),
  ];
  const settled = `${counted(scores.markets, 'settled market')} of ${counted(scores.events, 'event')}`;
  return [
    ['Scored', whole(scores.forecasts), `of ${whole(forecasts)} made, in ${settled}`],
    ...compared('Brier', scores.brier),
    ...compared('Log', scores.log),
    ...(scores.closingLineValue ? [estimated('Closing-line value', scores.closingLineValue, cents)] : []),
  ];
}

export function sectionsOf(result: BacktestResult): Section[] {
  const sections: Section[] = [
    { title: 'Trading', rows: tradingRows(result) },
    { title: 'Forecasts', rows: scoreRows(result) },
    {
      title: 'Walk-forward windows',
      rows: (result.windows ?? []).map(({ from, params, chosenBy }) => [
        `From ${minuteOf(from)}`,
        '',
        `${describeParams(params)} (${choicePhrases[chosenBy]})`,
      ]),
    },
    {
      title: 'Why no order followed',
      rows: [
        ...Object.entries(result.passes).map(
          ([code, count]) => [passPhrases[code] ?? code, whole(count)] as const,
        ),
        ...Object.entries(result.denials).map(([code, count]) => [`Denied: ${code}`, whole(count)] as const),
      ],
    },
  ];
  return sections.filter(({ rows }) => rows.length > 0);
}
