import uPlot from 'uplot';
import { hourAndMinute, shortDate } from '../format/time.ts';
import { drawMarks, type Mark } from './marks.ts';

export interface Point {
  readonly at: string;
  readonly value: number;
}

export interface Look {
  readonly format: (value: number) => string;
  /** The least height of the scale, so that a tiny move does not look like a crash. */
  readonly spanMin: number;
  /** Drawn as a dashed line, and always in view. */
  readonly baseline?: number;
  readonly marks?: readonly Mark[];
  readonly bounds?: readonly [min: number, max: number];
}

const DAY_SECONDS = 86_400;

export function columnsOf(points: readonly Point[], { baseline }: Look): uPlot.AlignedData {
  return [
    points.map(({ at }) => Date.parse(at) / 1_000),
    points.map(() => baseline ?? null),
    points.map(({ value }) => value),
  ];
}

/** The canvas knows nothing of the style sheet, so the theme is read from it here. */
export function optionsFor(element: HTMLElement, look: () => Look): uPlot.Options {
  const style = getComputedStyle(element);
  const colour = (name: string): string => style.getPropertyValue(name);
  const axis = { stroke: colour('--muted'), font: `11px ${style.fontFamily}`, ticks: { show: false } };

  const marksIn = ({ data }: uPlot): Mark[] =>
    (look().marks ?? []).filter(({ at }) => Date.parse(at) / 1_000 >= (data[0][0] ?? 0));

  function rangeOf(plot: uPlot, lineLow: number, lineHigh: number): uPlot.Range.MinMax {
    const marked = marksIn(plot).map(({ value }) => value);
    const [low, high] = [Math.min(lineLow, ...marked), Math.max(lineHigh, ...marked)];
    const { spanMin, bounds: [min, max] = [-Infinity, Infinity] } = look();
    const margin = Math.max((spanMin - (high - low)) / 2, (high - low) * 0.12);
    return [Math.max(min, low - margin), Math.min(max, high + margin)];
  }

  return {
    width: element.clientWidth,
    height: element.clientHeight,
    padding: [8, 16, 0, 0],
    legend: { show: false },
    plugins: [{ hooks: { draw: (plot) => drawMarks(plot, marksIn(plot), colour) } }],
    cursor: { y: false, drag: { x: false }, points: { size: (_plot, series) => (series === 2 ? 7 : 0) } },
    tzDate: (seconds) => uPlot.tzDate(new Date(seconds * 1_000), 'Etc/UTC'),
    scales: { y: { range: rangeOf } },
    axes: [
      {
        ...axis,
        size: 26,
        space: 80,
        grid: { show: false },
        // Under a minute apart, two ticks would read the same.
        filter: (_plot, ticks) => ticks.map((seconds) => (seconds % 60 === 0 ? seconds : null)),
        values: (_plot, ticks: (number | null)[]) =>
          ticks.map((seconds) =>
            seconds === null
              ? ''
              : (seconds % DAY_SECONDS === 0 ? shortDate : hourAndMinute)(seconds * 1_000),
          ),
      },
      {
        ...axis,
        space: 40,
        size: (_plot, labels: string[] | null) =>
          16 + 6.5 * Math.max(3, ...(labels ?? []).map(({ length }) => length)),
        grid: { stroke: colour('--line'), width: 1 },
        values: (_plot, ticks) => ticks.map((value) => look().format(value)),
      },
    ],
    series: [
      {},
      { stroke: colour('--muted'), dash: [3, 4], width: 1, points: { show: false } },
      {
        stroke: colour('--accent'),
        fill: `${colour('--accent')}1a`,
        fillTo: (plot) => look().baseline ?? plot.scales.y?.min ?? 0,
        width: 1.75,
        points: { show: false },
      },
    ],
  };
}
