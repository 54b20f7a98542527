import path from 'node:path';
import type { BookSide } from '#markets/book.ts';
import { bookSideOf, type Outcome } from '#markets/order.ts';
import { optionalText } from '../../frames/fields.ts';
import type { Catalog } from '../catalog.ts';

// What the recordings of Polymarket's Up/Down markets have in common.

/** Such a file holds one market and no id, so `markets.csv` names it, or else the file's own name does. */
export function marketIdOfFile(file: string, catalog: Catalog, name = stemOf(file)): string {
  return catalog.inFile(file)[0]?.marketId ?? `polymarket:${optionalText(name) ?? 'unnamed'}`;
}

export function stemOf(file: string): string {
  return path.basename(file).replace(/(\.(csv|tsv|jsonl|ndjson|json|log|txt))?(\.gz)?$/i, '');
}

export function restingSideOf(outcome: Outcome, takerSide: unknown): BookSide | undefined {
  const side = typeof takerSide === 'string' ? takerSide.toLowerCase() : undefined;
  if (side !== 'buy' && side !== 'sell') return undefined;
  return bookSideOf({ outcome, side }) === 'bid' ? 'ask' : 'bid';
}
