import { ONE } from '#base/money/index.ts';
import { isFields, readFields, readId, readLevels, unexpected } from '../../frames/fields.ts';
import { readTime } from '../../frames/times.ts';
import type { FrameEvent, FrameMapper } from '../../frames/mapper.ts';
import type { Format } from './format.ts';
import { framesAmong, readFrames } from './json-lines.ts';
import { marketIdOfFile } from './up-down.ts';

const isSample = (line: unknown): boolean =>
  isFields(line) && line.type === 'orderbook_snapshot' && 'up' in line && 'down' in line;

/** A log of Up/Down markets, one after another: a `slot` line, sampled books, a `resolution`. Up is YES. */
export const upDownLog: Format = (file, opening) => {
  if (!framesAmong(opening).some(isSample)) return undefined;
  return {
    file,
    read: (context, emit) =>
      readFrames(file, logMapper(marketIdOfFile(file, context.catalog)), emit, context),
  };
};

function logMapper(marketIdUntilNamed: string): FrameMapper {
  let marketId = marketIdUntilNamed;
  return {
    timeOf: (line) => readTime('ts', readFields('the line', line).ts),
    map(line, atMs): FrameEvent[] {
      const { type, action, slug, endTime, up, direction } = readFields('the line', line);
      if (type === 'slot' && action !== 'end') {
        marketId = `polymarket:${readId('slug', slug)}`;
        const closeAtMs = endTime === undefined ? undefined : readTime('endTime', endTime);
        return [{ kind: 'terms', atMs, marketId, terms: { closeAtMs } }];
      }
      if (type === 'orderbook_snapshot' && up !== null) {
        const book = readFields('up', up);
        const [bids, asks] = [readLevels('bids', book.bids), readLevels('asks', book.asks)];
        return [{ kind: 'snapshot', atMs, marketId, bids, asks, sampled: true }];
      }
      if (type !== 'resolution') return [];
      if (direction !== 'UP' && direction !== 'DOWN') throw unexpected('direction', direction, 'UP or DOWN');
      return [{ kind: 'settled', atMs, marketId, payout: direction === 'UP' ? ONE : 0, source: 'recorded' }];
    },
  };
}
