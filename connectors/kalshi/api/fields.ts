import { readId, unexpected } from '../../frames/fields.ts';
import { readTime } from '../../frames/times.ts';

const PREFIX = 'kalshi:';

export const idOf = (ticker: string): string => PREFIX + ticker;
export const tickerOf = (id: string): string => (id.startsWith(PREFIX) ? id.slice(PREFIX.length) : id);
export const secondsOf = (atMs: number): number => Math.max(0, Math.floor(atMs / 1_000));

/** Whether it can stand in a path, and in a list that commas divide. */
export const isTicker = (text: string): boolean => /^[A-Za-z0-9][^\s,/\\\p{C}]{0,199}$/u.test(text);

export function readTicker(name: string, value: unknown): string {
  const ticker = readId(name, value);
  if (isTicker(ticker)) return ticker;
  throw unexpected(name, value, 'a ticker');
}

export function readFlag(name: string, value: unknown): boolean {
  if (typeof value === 'boolean') return value;
  throw unexpected(name, value, 'true or false');
}

export function readWhole(name: string, value: unknown): number {
  if (typeof value === 'number' && Number.isSafeInteger(value) && value >= 0) return value;
  throw unexpected(name, value, 'a whole number');
}

export function optionalTime(name: string, value: unknown): number | undefined {
  return value == null || value === '' ? undefined : readTime(name, value);
}

export function batchesOf<T>(items: readonly T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}
