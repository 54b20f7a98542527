import type { BacktestResult } from '../result.ts';
import { describeParams, scopeOf, sectionsOf } from './sections.ts';

const WIDTH = 100;

function wrapped(text: string, indent = ''): string {
  return text
    .replaceAll(new RegExp(`(.{1,${WIDTH - indent.length}})(?: |$)`, 'g'), `$1\n${indent}`)
    .trimEnd();
}

/** For a terminal. The verdict comes last, where the eye is when the command ends. */
export function summaryOf(result: BacktestResult): string {
  const { name, params } = result.strategy;
  const sections = sectionsOf(result);
  const rows = sections.flatMap((section) => section.rows);
  const widthOf = (column: 0 | 1): number => Math.max(...rows.map((row) => row[column].length));
  const tables = sections.map((section) => [
    section.title,
    ...section.rows.map(([label, figure, note = '']) =>
      `  ${label.padEnd(widthOf(0))}  ${figure.padStart(widthOf(1))}  ${note}`.trimEnd(),
    ),
  ]);
  const described = describeParams(params);
  return [
    [`${name}${described && ` (${described})`}`, scopeOf(result)],
    ['Assumptions', ...result.assumptions.map((sentence) => `  - ${wrapped(sentence, '    ')}`)],
    ...tables,
    [wrapped(result.verdict.sentence)],
  ]
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}
