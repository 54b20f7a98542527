import { Markup } from './markup.ts';

export const style = new Markup(`
:root { color-scheme: light dark; --ink: light-dark(#1b1f27, #e6e8ec); --faint: light-dark(#5b6472, #9aa3b2);
  --rule: light-dark(#e1e4ea, #2b313c); --card: light-dark(#fff, #181c23); --page: light-dark(#f5f6f8, #101318);
  --strategy: light-dark(#2459c9, #7da7ff); --loss: light-dark(#b4342b, #f08a80);
  --good: light-dark(#17703f, #62c992); --doubt: light-dark(#a05f00, #e5b057); }
* { box-sizing: border-box; }
body { margin: 0 auto; max-width: 68rem; padding: 1.5rem 1rem 3rem; background: var(--page); color: var(--ink);
  font: 15px/1.5 system-ui, sans-serif; font-variant-numeric: tabular-nums; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 1.6rem; }
h2 { margin: 0 0 .5rem; font-size: 1rem; }
p, ul { margin: .25rem 0; }
ul { padding-left: 1.2rem; }
main { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 1rem; margin-top: 1rem; }
section { padding: 1rem; border: 1px solid var(--rule); border-radius: 8px; background: var(--card); }
.wide { grid-column: 1 / -1; }
@media (max-width: 46rem) { section { grid-column: 1 / -1; } }
.faint, small { color: var(--faint); }
small { display: block; font-weight: normal; }
.verdict { border-left: 5px solid var(--doubt); font-size: 1.1rem; font-weight: 600; }
.verdict.edge { border-left-color: var(--good); }
table { width: 100%; border-collapse: collapse; }
th, td { padding: .35rem 0; border-top: 1px solid var(--rule); text-align: left; vertical-align: top; }
th { font-weight: 500; }
td.figure, th.figure { padding-left: 1rem; text-align: right; white-space: nowrap; }
.fills { max-height: 28rem; overflow: auto; font-size: .875rem; white-space: nowrap; }
.fills td, .fills th { padding-right: 1rem; }
.fills th { position: sticky; top: 0; background: var(--card); color: var(--faint); }
.chart { position: relative; height: 14rem; margin: 1rem .5rem 2.25rem 3.75rem; color: var(--faint); font-size: .75rem; }
.chart span { position: absolute; white-space: nowrap; }
.chart .y { right: calc(100% + .6rem); translate: 0 50%; }
.chart .x { top: calc(100% + .5rem); }
.chart svg { display: block; width: 100%; height: 100%; overflow: visible; }
.chart.drawdown { height: 6rem; }
.chart.calibration { height: auto; max-width: 22rem; aspect-ratio: 1; }
path { vector-effect: non-scaling-stroke; stroke-width: 1.5; stroke-linejoin: round; }
.equity path { fill: none; stroke: var(--strategy); }
.drawdown path { fill: var(--loss); fill-opacity: .2; stroke: var(--loss); stroke-width: 1; }
.grid { stroke: var(--rule); }
.ideal { stroke: var(--faint); stroke-dasharray: 4 4; }
circle.strategy { fill: var(--strategy); fill-opacity: .75; }
circle.market { fill: transparent; stroke: var(--faint); stroke-width: 1.5; }
`);
