export { booksAfter } from './books.ts';
export type { StatedPair } from './catalog.ts';
export type { ColumnMap, ReadOptions } from './csv/column-map.ts';
export {
  inspectRecordings,
  loadRecordings,
  openRecordings,
  type Inspection,
  type LoadedRecordings,
} from './feed.ts';
export { fingerprintOf } from './fingerprint.ts';
export { readForecastFile, readSeriesFile, type ForecastRow, type SeriesRow } from './own-data.ts';
export type { Source } from './text/bytes.ts';
