import type { Backtest } from '../backtest.ts';
import type { ReportedFill } from '../result.ts';
import { calibrationChart, drawdownChart, equityChart } from './charts.ts';
import { markup, type Markup } from './markup.ts';
import { describeParams, scopeOf, sectionsOf, whole, type Section } from './sections.ts';
import { style } from './style.ts';

const FILLS_SHOWN_MAX = 2_000;

function tableOf({ title, rows }: Section): Markup {
  const lines = rows.map(
    ([label, figure, note]) =>
      markup`<tr><th scope="row">${label} ${note !== undefined && markup`<small>${note}</small>`}</th><td class="figure">${figure}</td></tr>\n`,
  );
  return markup`<section><h2>${title}</h2><table>${lines}</table></section>\n`;
}

function listOf(title: string, sentences: readonly string[]): Markup | false {
  const items = sentences.map((sentence) => markup`<li>${sentence}</li>\n`);
  return items.length > 0 && markup`<section class="wide"><h2>${title}</h2><ul>${items}</ul></section>\n`;
}

function fillsOf(fills: readonly ReportedFill[]): Markup {
  const figures = (...cells: string[]): Markup[] =>
    cells.map((cell) => markup`<td class="figure">${cell}</td>`);
  const lines = fills
    .slice(0, FILLS_SHOWN_MAX)
    .map(
      ({ at, market, side, outcome, price, size, fee }) =>
        markup`<tr><td>${at.slice(0, 19).replace('T', ' ')}</td><td>${market}</td><td>${side} ${outcome.toUpperCase()}</td>${figures(price, size, fee)}</tr>\n`,
    );
  return markup`<section class="wide"><h2>Fills</h2>
${fills.length > lines.length && markup`<p class="faint">The first ${whole(lines.length)} of ${whole(fills.length)}. --json gives them all.</p>`}
<div class="fills" tabindex="0"><table><tr><th>Time (UTC)</th><th>Market</th><th>Order</th><th class="figure">Price ($)</th><th class="figure">Contracts</th><th class="figure">Fee ($)</th></tr>
${lines}</table></div></section>\n`;
}

/** One file that loads nothing and runs no script. */
export function pageOf({ result, curve }: Backtest): string {
  const { strategy, verdict, scores, fills } = result;
  const [trading, forecasts, ...others] = sectionsOf(result).map(tableOf);
  const equity = (): Markup =>
    markup`<section class="wide"><h2>Equity</h2>${equityChart(curve)}<h2>Drawdown</h2>${drawdownChart(curve)}</section>\n`;
  const calibration = (): Markup => markup`<section><h2>Calibration</h2>
<p class="faint">Across, the probability given. Up, how often YES came true. Dots are the strategy and rings the market, larger with more forecasts.</p>
${calibrationChart(scores.calibration)}</section>\n`;
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Backtest of ${strategy.name}</title>
<style>${style}</style>
</head>
<body>
<header><h1>Backtest of ${strategy.name}</h1>
<p class="faint">${scopeOf(result)}</p><p class="faint">${describeParams(strategy.params)}</p></header>
<main>
<section class="wide verdict${verdict.edge && ' edge'}">${verdict.sentence}</section>
${listOf('Warnings', result.warnings)}${trading!}${forecasts!}${fills.length > 0 && equity()}${scores.forecasts > 0 && calibration()}${others}${listOf('Assumptions', result.assumptions)}${fills.length > 0 && fillsOf(fills)}</main>
</body>
</html>
`.text;
}
