import { ONE, type Price } from '#base/money/index.ts';

/** For a sentence that a person reads: `47.5¢`. */
export function describePrice(price: Price): string {
  return `${Math.round(price / 1_000) / 10}¢`;
}

export function describeCents(dollars: number): string {
  return describePrice(Math.round(dollars * ONE));
}

/** One storable line of at most `lengthMax` characters, from text that someone else wrote. */
export function oneLine(text: string, lengthMax: number): string {
  const line = text.replaceAll(/[\s\p{Cc}]+/gu, ' ').trim();
  return (line.length > lengthMax ? `${line.slice(0, lengthMax - 1)}…` : line).toWellFormed();
}

/** For a message about a value that a strategy gave, which may be anything. */
export function describeValue(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value);
  try {
    return String(value);
  } catch {
    return 'a value that cannot be shown';
  }
}
