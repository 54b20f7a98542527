import type { Cash } from '#base/money/index.ts';
import { isFields, type Fields } from '../../frames/fields.ts';
import type { Holdings } from '../../venue/connection.ts';
import { isArchived } from '../api/archive.ts';
import type { KalshiClient, Query } from '../api/client.ts';
import { ignoring } from '../api/errors.ts';
import { secondsOf } from '../api/fields.ts';
import { readBalance, readOrder, readPosition, readVenueOrderId, subaccountOf } from './records.ts';
import type { Balance, NamedRecord } from './records.ts';
import { readEach } from './reporter.ts';

const cutoffByList = { orders: 'orders_updated_ts', fills: 'trades_created_ts' } as const;

/** Reads of one subaccount. Left unnamed, it would mean the primary in some calls and all of them in others. */
export class Portfolio {
  readonly subaccount: number;
  readonly #client: KalshiClient;

  constructor(client: KalshiClient, subaccount: number) {
    this.#client = client;
    this.subaccount = subaccount;
  }

  list(name: 'orders' | 'fills' | 'settlements', query: Query): Promise<unknown[]> {
    return this.#client.list(`/portfolio/${name}`, { ...query, subaccount: this.subaccount }, name);
  }

  /** With the archive, where it reaches that time. The archive cannot be filtered further, so it may give more. */
  async since(
    name: 'orders' | 'fills',
    sinceMs: number,
    filter: { ticker?: string; order_id?: string } = {},
  ): Promise<unknown[]> {
    const live = await this.list(name, { ...filter, min_ts: secondsOf(sinceMs) });
    if (!(await isArchived(this.#client, cutoffByList[name], sinceMs))) return live;
    const archived = await this.#client.list(`/historical/${name}`, { ticker: filter.ticker }, name);
    const isOurs = (row: unknown): boolean => !isFields(row) || (subaccountOf(row) ?? 0) === this.subaccount;
    return [...live, ...archived.filter(isOurs)];
  }

  order(venueOrderId: string): Promise<NamedRecord | undefined> {
    return this.#client
      .get(`/portfolio/orders/${readVenueOrderId(venueOrderId)}`, {}, (body: Fields) => readOrder(body.order))
      .catch(ignoring('not_found'));
  }

  balance(shard?: number): Promise<Balance> {
    return this.#client.get(
      '/portfolio/balance',
      { subaccount: this.subaccount, exchange_index: shard },
      readBalance,
    );
  }

  async holdings(knownShards: readonly number[]): Promise<Holdings> {
    const balance = await this.balance();
    const query = { subaccount: this.subaccount, count_filter: 'position' };
    const rows = await this.#client.list('/portfolio/positions', query, 'market_positions');
    const { items, failure } = readEach('positions', rows, readPosition);
    if (failure) throw failure;
    const positions = items.filter((position) => position !== undefined);
    return { cash: balance.cash, cashByShard: await this.#cashByShard(balance, knownShards), positions };
  }

  async #cashByShard(
    { cash, breakdown }: Balance,
    knownShards: readonly number[],
  ): Promise<Record<number, Cash>> {
    const shards = [...new Set([...knownShards, ...breakdown.keys()])].sort((a, b) => a - b);
    // The breakdown sums all subaccounts, so it is ours only when the others are empty.
    const isOurs = breakdown.values().reduce((sum, amount) => sum + amount, 0) === cash;
    const byShard: Record<number, Cash> = {};
    let unplaced = cash;
    for (const shard of shards) {
      const mustAsk = !isOurs && unplaced > 0 && (breakdown.size === 0 || breakdown.get(shard));
      const asked = mustAsk ? await this.balance(shard).catch(ignoring('not_found')) : undefined;
      byShard[shard] = (isOurs ? breakdown.get(shard) : asked?.cash) ?? 0;
      unplaced -= byShard[shard];
    }
    return byShard;
  }
}
