import { findHeader } from '../csv/table.ts';
import { refuseFile } from '../problems.ts';
import type { Format, Recording } from './format.ts';
import { framesAmong } from './json-lines.ts';
import { kalshiSocket } from './kalshi-socket.ts';
import { polymarketSocket } from './polymarket-socket.ts';
import { quoteFileLayout } from './quote-file.ts';
import { quoteFormat } from './quotes.ts';
import { upDownLog } from './up-down-log.ts';
import { upDownTable } from './up-down-table.ts';
import { upDownTokens } from './up-down-tokens.ts';
import { vigilRecording } from './vigil.ts';

/** A table of level changes alone. Levels that never changed are unknown, so no true book comes of it. */
const levelChanges: Format = (file, opening) => {
  const required = ['price', 'size', 'side', 'event_type', 'token'];
  if (!findHeader(opening, (columns) => required.every((column) => columns.includes(column))))
    return undefined;
  throw refuseFile(file, 'it has no opening snapshot, only changes to levels, so its book cannot be rebuilt');
};

const formats: readonly Format[] = [
  vigilRecording,
  kalshiSocket,
  polymarketSocket,
  quoteFormat(quoteFileLayout),
  upDownTable,
  upDownLog,
  upDownTokens,
  levelChanges,
];

export function recognise(file: string, opening: readonly string[]): Recording | undefined {
  const [recording, other] = formats.flatMap((format) => format(file, opening) ?? []);
  if (other) throw refuseFile(file, 'it mixes two kinds of recording. Put each in a file of its own');
  return recording;
}

/** Why no format fits, as nearly as the opening shows. */
export function whyUnrecognised(opening: readonly string[]): string {
  const first = opening.find((line) => line.trim() !== '')?.trim();
  if (first === undefined) return 'it is empty';
  if (first.startsWith('PK\x03\x04'))
    return 'it is a workbook or a zip archive. Save it as CSV, or unpack it';
  if (first === '{' || first === '[' || first === '[{') {
    return 'it is JSON spread over many lines, and a recording has one message on each line';
  }
  if (/^\[?\{/.test(first) && framesAmong([first]).next().done) return 'its first line is not valid JSON';
  const { required } = quoteFileLayout;
  const absent = (columns: readonly string[]): string[] => required.filter((name) => !columns.includes(name));
  const near = findHeader(opening, (columns) => absent(columns).length <= 2);
  if (near) {
    const lacks = `the header on line ${near.line} has no ${absent(near.columns).join(' or ')} column`;
    return `${lacks}. A quote file needs ${required.join(', ')}`;
  }
  const known = `what vigil record or vigil history wrote, Kalshi or Polymarket socket messages, one to a line, or a CSV with ${required.join(', ')}`;
  return `its format is unknown. A recording is ${known}`;
}
