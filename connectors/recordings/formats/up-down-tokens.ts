import path from 'node:path';
import { mirrorPrice, type Outcome } from '#markets/order.ts';
import {
  isFields,
  mirrorLevels,
  readFields,
  readLevels,
  readPrice,
  readSize,
  type Fields,
} from '../../frames/fields.ts';
import { readTime } from '../../frames/times.ts';
import type { FrameEvent, FrameMapper } from '../../frames/mapper.ts';
import { refuseFile } from '../problems.ts';
import type { Format } from './format.ts';
import { framesAmong, readFrames } from './json-lines.ts';
import { marketIdOfFile, restingSideOf, stemOf } from './up-down.ts';

const NAME = /^(.+)-(up|down)-(orderbooks|trades)$/;

const isTokenLine = (line: unknown): line is Fields =>
  isFields(line) && 'local_timestamp' in line && ('bids' in line || 'price' in line);

/** One token's sampled books or its trades. Only the file's name tells the market and the token. Up is YES. */
export const upDownTokens: Format = (file, opening) => {
  const first = framesAmong(opening).find(isTokenLine);
  if (!first) return undefined;
  const [, name, token] = NAME.exec(stemOf(file)) ?? [];
  if (name === undefined) {
    const fix = 'Name it like MARKET-up-orderbooks.jsonl or MARKET-down-trades.jsonl';
    throw refuseFile(file, `its lines do not say which market and token they are of. ${fix}`);
  }
  const outcome = token === 'up' ? 'yes' : 'no';
  const tradesOnly = !('bids' in first);
  const upName = `${name}-up${path.basename(file).slice(`${name}-down`.length)}`;
  return {
    file,
    tradesOnly,
    mirrorOf: outcome === 'no' && !tradesOnly ? path.join(path.dirname(file), upName) : undefined,
    read: (context, emit) =>
      readFrames(
        file,
        tokenMapper(marketIdOfFile(file, context.catalog, name), outcome, tradesOnly),
        emit,
        context,
      ),
  };
};

function tokenMapper(marketId: string, outcome: Outcome, tradesOnly: boolean): FrameMapper {
  return {
    timeOf: (line) => readTime('local_timestamp', readFields('the line', line).local_timestamp),
    map(line, atMs): FrameEvent[] {
      const fields = readFields('the line', line);
      if (tradesOnly) {
        const price = mirrorPrice(outcome, readPrice('price', fields.price));
        const size = readSize('size', fields.size);
        return [
          { kind: 'trade', atMs, marketId, price, size, restingSide: restingSideOf(outcome, fields.side) },
        ];
      }
      const [buys, sells] = [readLevels('bids', fields.bids), readLevels('asks', fields.asks)];
      const [bids, asks] = outcome === 'yes' ? [buys, sells] : [mirrorLevels(sells), mirrorLevels(buys)];
      return [{ kind: 'snapshot', atMs, marketId, bids, asks, sampled: true }];
    },
  };
}
