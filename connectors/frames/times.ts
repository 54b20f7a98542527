import { ONE, tryParseDecimal } from '#base/money/index.ts';
import { unexpected } from './fields.ts';

const EARLIEST_MS = Date.UTC(2000, 0);
const LATEST_MS = Date.UTC(2100, 0);
const ZONE_OFFSET = /:\d\d(\.\d+)?[+-]\d\d:?\d\d$/;
const MINUTE_LENGTH = '2026-03-14T15:30:'.length;

export const isPlausibleTime = (atMs: number): boolean => atMs >= EARLIEST_MS && atMs < LATEST_MS;

/** A Unix time in seconds, milli-, micro- or nanoseconds. Within this century its size tells which. */
export function epochMsOf(epoch: number): number | undefined {
  if (isPlausibleTime(epoch)) return Math.floor(epoch);
  return [Math.round(epoch * 1e3), Math.floor(epoch / 1e3), Math.floor(epoch / 1e6)].find(isPlausibleTime);
}

/** A Unix time, as a number or as text, or an ISO 8601 time with its zone. */
export function readTime(name: string, value: unknown): number {
  let atMs: number | undefined;
  if (typeof value === 'number') atMs = epochMsOf(value);
  else if (typeof value === 'string') {
    if (value.endsWith('Z')) atMs = parseUtc(value);
    else atMs = ZONE_OFFSET.test(value) ? Date.parse(value) : epochMsOf(Number(value));
  }
  if (atMs !== undefined && isPlausibleTime(atMs)) return atMs;
  throw unexpected(name, value, 'a Unix time or an ISO 8601 time with its zone, from 2000 to 2099');
}

let minute = { text: '', startMs: NaN };

/** `Date.parse` is a tenth of the cost of a frame, and most frames fall in the minute of the one before. */
function parseUtc(text: string): number {
  const micros = tryParseDecimal(text.slice(MINUTE_LENGTH, -1));
  if (micros === undefined || micros < 0 || micros >= 60 * ONE) return Date.parse(text);
  const minuteText = text.slice(0, MINUTE_LENGTH);
  if (minuteText !== minute.text) minute = { text: minuteText, startMs: Date.parse(`${minuteText}00Z`) };
  return minute.startMs + Math.floor(micros / 1000);
}
