import { stripVTControlCharacters } from 'node:util';
import { ONE, tryParseDecimal, type Price, type Size } from '#base/money/index.ts';
import type { Level } from '#markets/book.ts';

// Every feed message passes through these checks, so they are plain functions and not schemas.

/** A message or row that cannot be read. Its reader adds where it came from. */
export class Unreadable extends Error {
  override readonly name = 'Unreadable';
}

export type Fields = Readonly<Record<string, unknown>>;

/** As many levels as the finest tick of either venue allows. */
const LEVELS_MAX = 10_000;
const ID_LENGTH_MAX = 200;

/** A value as a message shows it: quoted, escaped and short. */
export function quoted(value: unknown): string {
  if (typeof value === 'object' && value !== null) return Array.isArray(value) ? 'a list' : 'an object';
  if (typeof value !== 'string') return String(value);
  return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value);
}

export function unexpected(name: string, value: unknown, expected: string): Unreadable {
  if (value === undefined) return new Unreadable(`${name} is missing`);
  return new Unreadable(`${name} is ${quoted(value)}, but should be ${expected}`);
}

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function readFields(name: string, value: unknown): Fields {
  if (isFields(value)) return value;
  throw unexpected(name, value, 'an object');
}

export function readList(name: string, value: unknown): readonly unknown[] {
  if (Array.isArray(value)) return value;
  throw unexpected(name, value, 'a list');
}

export function readId(name: string, value: unknown): string {
  if (typeof value === 'string' && value.length <= ID_LENGTH_MAX && /^[^\p{Cc}\p{Cs}]+$/u.test(value)) {
    return value;
  }
  throw unexpected(name, value, `an id of 1 to ${ID_LENGTH_MAX} printable characters`);
}

/** Free text on one line, without the control characters that a terminal obeys or Postgres refuses. */
export function optionalText(value: unknown): string | undefined {
  if (typeof value !== 'string') return undefined;
  const text = stripVTControlCharacters(value).toWellFormed().normalize('NFC');
  return text.replace(/[\p{Cc}\s]+/gu, ' ').trim() || undefined;
}

/** Millionths from a decimal string, exactly, or from a JSON number, without its floating-point noise. */
export function readAmount(name: string, value: unknown): number {
  let amount: number | undefined;
  if (typeof value === 'string') amount = tryParseDecimal(value);
  else if (typeof value === 'number') amount = Math.round(value * ONE) + 0;
  if (amount !== undefined && Number.isSafeInteger(amount)) return amount;
  throw unexpected(name, value, 'a number below nine billion with at most six decimals');
}

export function readPrice(name: string, value: unknown): Price {
  const price = readAmount(name, value);
  if (price >= 0 && price <= ONE) return price;
  throw unexpected(name, value, 'a price from 0 to 1');
}

export function readSize(name: string, value: unknown): Size {
  const size = readAmount(name, value);
  if (size >= 0) return size;
  throw unexpected(name, value, 'a size of 0 or more');
}

/** No order can rest at 0 or 1: the venues use those prices to mean "no quote". */
export const isQuote = (price: Price): boolean => price > 0 && price < ONE;

/** One side of a book, from `[price, size]` pairs or `{price, size}` objects. */
export function readLevels(name: string, value: unknown, priceOf = readPrice): Level[] {
  const entries = readList(name, value);
  if (entries.length > LEVELS_MAX) throw new Unreadable(`${name} has more than ${LEVELS_MAX} levels`);
  const [priceName, sizeName] = [`a price in ${name}`, `a size in ${name}`];
  const levels: Level[] = [];
  for (const entry of entries) {
    const pair = isFields(entry) ? [entry.price, entry.size] : readList(`a level of ${name}`, entry);
    const price = priceOf(priceName, pair[0]);
    const size = readSize(sizeName, pair[1]);
    if (isQuote(price) && size > 0) levels.push([price, size]);
  }
  return levels;
}

/** The same orders at the other outcome's prices. */
export function mirrorLevels(levels: readonly Level[]): Level[] {
  return levels.map(([price, size]) => [ONE - price, size]);
}
