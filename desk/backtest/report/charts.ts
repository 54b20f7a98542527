import { ONE } from '#base/money/index.ts';
import type { CalibrationBin, Scorecard } from '#strategies/scoring/scorecard.ts';
import type { EquityPoint } from '../equity-curve.ts';
import { isoOf } from '../result.ts';
import { markup, type Markup } from './markup.ts';
import { counted, minuteOf } from './sections.ts';

// Plots are placed in percent and labelled in HTML, so that they stretch to any width and their text does not.

type Tick = readonly [percent: number, label: string];
type Range = readonly [low: number, high: number];

const percentIn = ([low, high]: Range, value: number): number =>
  Math.round((10_000 * (value - low)) / (high - low || 1)) / 100;

/** Round numbers that span the values in about `count` steps. */
function roundTicks(values: readonly number[], count: number): number[] {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const rough = Math.max((high - low) / count, 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((multiple) => multiple * power >= rough)!;
  const first = Math.floor(low / step);
  const steps = Math.max(1, Math.ceil(high / step) - first);
  return Array.from({ length: steps + 1 }, (_, index) => (first + index) * step);
}

function frame(kind: string, label: string, xs: readonly Tick[], ys: readonly Tick[], plot: Markup): Markup {
  return markup`<div class="chart ${kind}">
${ys.map(([at, text]) => markup`<span class="y" style="bottom:${at}%">${text}</span>`)}
${xs.map(([at, text]) => markup`<span class="x" style="left:${at}%;translate:-${at}%">${text}</span>`)}
<svg role="img" aria-label="${label}">${ys.map(([at]) => markup`<line class="grid" x2="100%" y1="${100 - at}%" y2="${100 - at}%"/>`)}${plot}</svg></div>`;
}

function overTime(
  kind: 'equity' | 'drawdown',
  curve: readonly EquityPoint[],
  dollarsAt: (point: EquityPoint) => number,
): Markup {
  const ticks = roundTicks(curve.map(dollarsAt), kind === 'equity' ? 5 : 3);
  const values: Range = [ticks[0]!, ticks.at(-1)!];
  const times: Range = [curve[0]!.atMs, curve.at(-1)!.atMs];
  const yOf = (value: number): string => (100 - percentIn(values, value)).toFixed(2);
  const steps = curve.map((point) => `H${percentIn(times, point.atMs)}V${yOf(dollarsAt(point))}`).join('');
  const path = `M0 ${yOf(dollarsAt(curve[0]!))}${steps}${kind === 'drawdown' ? `V${yOf(0)}Z` : ''}`;
  const money = {
    style: 'currency',
    currency: 'USD',
    maximumFractionDigits: 0,
    signDisplay: 'negative',
  } as const;
  return frame(
    kind,
    `The ${kind} over time`,
    times.map((atMs, end) => [100 * end, minuteOf(isoOf(atMs))]),
    ticks.map((tick) => [percentIn(values, tick), tick.toLocaleString('en-US', money)]),
    markup`<svg viewBox="0 0 100 100" preserveAspectRatio="none"><path d="${path}"/></svg>`,
  );
}

export const equityChart = (curve: readonly EquityPoint[]): Markup =>
  overTime('equity', curve, ({ equity }) => equity / ONE);

export const drawdownChart = (curve: readonly EquityPoint[]): Markup =>
  overTime('drawdown', curve, ({ drawdown }) => -drawdown / ONE);

export function calibrationChart({ strategy, market }: Scorecard['calibration']): Markup {
  const countMax = Math.max(...[...strategy, ...market].map(({ count }) => count));
  const share = (value: number): string => `${(100 * value).toFixed(1)}%`;
  const dots = (who: string, bins: readonly CalibrationBin[]): Markup[] =>
    bins.map(
      ({ count, forecast, outcome }) =>
        markup`<circle class="${who}" cx="${share(forecast)}" cy="${share(1 - outcome)}" r="${(3 + 7 * Math.sqrt(count / countMax)).toFixed(1)}"><title>The ${who}: ${counted(count, 'forecast')} near ${share(forecast)}, and YES paid ${share(outcome)}</title></circle>`,
    );
  const ticks = [0, 25, 50, 75, 100].map((at): Tick => [at, `${at}%`]);
  return frame(
    'calibration',
    'How often YES came true, against the probability given',
    ticks,
    ticks,
    markup`<line class="ideal" y1="100%" x2="100%"/>${dots('market', market)}${dots('strategy', strategy)}`,
  );
}
