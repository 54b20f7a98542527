import type { ColumnMap } from '../csv/column-map.ts';
import { whyNoHeader } from '../csv/find-table.ts';
import { findHeader } from '../csv/table.ts';
import { refuseFile } from '../problems.ts';
import { priceTableNeeds } from '../tables/layout.ts';
import { findMarketList } from '../tables/market-list.ts';
import { priceTable } from '../tables/price-table.ts';
import type { Format, Recording } from './format.ts';
import { kalshiSocket } from './kalshi-socket.ts';
import { polymarketSocket } from './polymarket-socket.ts';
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
  upDownTable,
  upDownLog,
  upDownTokens,
  levelChanges,
];

export function recognise(file: string, opening: readonly string[], map: ColumnMap): Recording | undefined {
  const [recording, other] = formats.flatMap((format) => format(file, opening) ?? []);
  if (other) throw refuseFile(file, 'it mixes two kinds of recording. Put each in a file of its own');
  return recording ?? priceTable(file, opening, map);
}

/** Why no format fits, as nearly as the opening shows. */
export function whyUnrecognised(opening: readonly string[], map: ColumnMap): string {
  const known =
    'what vigil record or vigil history wrote, Kalshi or Polymarket socket messages, one to a line, or a CSV with time, market, and bid and ask or a price';
  const unknown = `its format is unknown. A recording is ${known}. For other headers, give --map time=COLUMN and so on`;
  const near = whyNoHeader(opening, map, priceTableNeeds, 3);
  if (near?.includes('time=COLUMN') && findMarketList('', opening, map)) {
    return `${near}. If it only lists markets, put it beside their recordings as markets.csv`;
  }
  return near ?? unknown;
}
