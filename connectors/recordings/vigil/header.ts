import { formatPrice, type Price } from '#base/money/index.ts';
import { isFields, readPrice, unexpected, Unreadable, type Fields } from '../../frames/fields.ts';
import { readTime } from '../../frames/times.ts';

const FORMAT = 'vigil-recording';
const VERSION = 1;

/** The first line of a recording in Vigil's own format. */
export interface Header {
  readonly atMs: number;
  /** `live` was written as it happened. `quotes` and `prices` were downloaded, and `prices` has no real book. */
  readonly holds: 'live' | 'quotes' | 'prices';
  /** Its quotes were made up, this far apart around each price. */
  readonly assumedSpread?: Price | undefined;
}

export const isHeader = (value: unknown): value is Fields => isFields(value) && value.format === FORMAT;

export function headerLine({ atMs, holds, assumedSpread }: Header): string {
  return `${JSON.stringify({
    format: FORMAT,
    version: VERSION,
    at: new Date(atMs).toISOString(),
    holds,
    assumedSpread: assumedSpread === undefined ? undefined : formatPrice(assumedSpread),
  })}\n`;
}

export function readHeader({ version, at, holds, assumedSpread }: Fields): Header {
  if (typeof version === 'number' && version > VERSION) {
    throw new Unreadable(
      `it is a recording of version ${version}, and this Vigil reads up to version ${VERSION}. Upgrade Vigil`,
    );
  }
  if (version !== VERSION) throw unexpected('version', version, `the number ${VERSION}`);
  if (holds !== 'live' && holds !== 'quotes' && holds !== 'prices')
    throw unexpected('holds', holds, 'live, quotes or prices');
  return {
    atMs: readTime('at', at),
    holds,
    assumedSpread: assumedSpread == null ? undefined : readPrice('assumedSpread', assumedSpread),
  };
}
