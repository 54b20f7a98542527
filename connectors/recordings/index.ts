export { booksAfter } from './books.ts';
export type { ColumnMap } from './csv/column-map.ts';
export {
  inspectRecordings,
  loadRecordings,
  openRecordings,
  type Inspection,
  type LoadedRecordings,
} from './feed.ts';
export { fingerprintOf } from './fingerprint.ts';
export { readForecastFile, readSeriesFile, type ForecastRow, type SeriesRow } from './own-data.ts';
