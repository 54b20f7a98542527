import type { Log } from '#base/log.ts';
import { repeat, type Repeating } from '#base/repeat.ts';
import { readFields, readList, type Fields } from '../../frames/fields.ts';
import type { KalshiClient } from '../api/client.ts';
import { readFlag, readWhole } from '../api/fields.ts';

/** Whether each shard trades. Shard 0 is always there. */
export function readTradingByShard(body: Fields): Map<number, boolean> {
  const trades = (status: Fields): boolean =>
    readFlag('exchange_active', status.exchange_active) && readFlag('trading_active', status.trading_active);
  const shards = new Map<number, boolean>();
  for (const entry of readList('exchange_index_statuses', body.exchange_index_statuses ?? [])) {
    const status = readFields('a shard', entry);
    shards.set(readWhole('exchange_index', status.exchange_index), trades(status));
  }
  return shards.set(0, trades(body));
}

/** Watches for Kalshi's pauses, such as the weekly one for maintenance. */
export class Pauses {
  onChange: (() => void) | undefined;
  readonly #client: KalshiClient;
  readonly #log: Log;
  #tradingByShard = new Map([[0, true]]);
  #watching: Repeating | undefined;

  constructor(client: KalshiClient, log: Log) {
    this.#client = client;
    this.#log = log;
  }

  get shards(): number[] {
    return [...this.#tradingByShard.keys()];
  }

  isPaused(shard = 0): boolean {
    return !(this.#tradingByShard.get(shard) ?? this.#tradingByShard.get(0));
  }

  watch(): void {
    if (this.#client.signal.aborted) return;
    const { exchangeStatusMs } = this.#client.pace;
    this.#watching ??= repeat(this.#log, "Reading Kalshi's status", exchangeStatusMs, () => this.read());
  }

  /** An order has met a pause. It holds until the status is next read. */
  note(shard = 0): void {
    this.#tradingByShard.set(shard, false);
    this.onChange?.();
    this.watch();
  }

  async read(): Promise<void> {
    const read = (): Promise<Map<number, boolean>> =>
      this.#client.get('/exchange/status', {}, readTradingByShard);
    let shards = await read();
    // One `false` for a shard other than the first can be a slip.
    if ([...shards].some(([shard, trades]) => shard > 0 && !trades && !this.isPaused(shard)))
      shards = await read();
    this.#tradingByShard = shards;
    this.onChange?.();
  }

  async stop(): Promise<void> {
    await this.#watching?.stop();
  }
}
