import type { SettledEvent, StatusEvent } from '#markets/events.ts';
import type { CatalogEntry } from './catalog.ts';
import type { RecordingSet } from './find.ts';
import type { Recording } from './formats/format.ts';
import { readTape, type TapeEnd } from './tape.ts';

/**
 * Keeps back the results that were added in hindsight. Each is given at its stated time, or at the end of the
 * last recording that holds its market when it has no such time or the market is recorded past it.
 * Make it once the tables are loaded.
 */
export class HeldResults {
  readonly #set: RecordingSet;
  readonly #endings: ReadonlyMap<string, CatalogEntry>;
  /** The latest first. */
  readonly #scheduled: CatalogEntry[];
  readonly #unfinished: Map<string, Recording>;
  readonly #waiting = new Set<string>();
  #tapesByMarket: Map<string, string[]> | undefined;
  /** Call `dueBefore` ahead of any event later than this. */
  nextAtMs: number;

  constructor(set: RecordingSet) {
    this.#set = set;
    this.#endings = set.context.catalog.endings();
    this.#scheduled = [...this.#endings.values()]
      .filter(({ endsAtMs }) => endsAtMs !== undefined)
      .sort((a, b) => a.endsAtMs! - b.endsAtMs!)
      .toReversed();
    this.nextAtMs = this.#scheduled.at(-1)?.endsAtMs ?? Infinity;
    this.#unfinished = new Map(set.recordings.map((recording) => [recording.file, recording]));
  }

  async dueBefore(
    nowMs: number,
    isListed: (marketId: string) => boolean,
  ): Promise<(SettledEvent | StatusEvent)[]> {
    const due: (SettledEvent | StatusEvent)[] = [];
    while (this.nextAtMs < nowMs) {
      const [{ marketId }, atMs] = [this.#scheduled.pop()!, this.nextAtMs];
      this.nextAtMs = this.#scheduled.at(-1)?.endsAtMs ?? Infinity;
      if (!isListed(marketId) || (await this.#goesOn(marketId, atMs))) continue;
      const result = this.#resultOf(marketId);
      due.push(
        result
          ? { kind: 'settled', atMs, marketId, ...result }
          : { kind: 'status', atMs, marketId, status: 'closed' },
      );
    }
    return due;
  }

  async dueAt({ file, atMs, marketIds }: TapeEnd): Promise<SettledEvent[]> {
    this.#unfinished.delete(file);
    for (const marketId of marketIds) {
      const isScheduled = (this.#endings.get(marketId)?.endsAtMs ?? -Infinity) >= atMs;
      if (this.#resultOf(marketId) && !isScheduled) this.#waiting.add(marketId);
    }
    const due: SettledEvent[] = [];
    for (const marketId of this.#waiting) {
      if (await this.#goesOn(marketId, -Infinity)) continue;
      this.#waiting.delete(marketId);
      due.push({ kind: 'settled', atMs, marketId, ...this.#resultOf(marketId)! });
    }
    return due;
  }

  #resultOf(marketId: string): CatalogEntry['result'] {
    return this.#set.context.yesAssumed.has(marketId) ? undefined : this.#endings.get(marketId)?.result;
  }

  /** Some unfinished recording may hold the market after that time. */
  async #goesOn(marketId: string, atMs: number): Promise<boolean> {
    this.#tapesByMarket ??= await this.#surveyUnfinished();
    return (this.#tapesByMarket.get(marketId) ?? []).some((file) => {
      const lastAtMs = this.#set.context.tables.get(file)?.lastAtMsByMarket.get(marketId) ?? Infinity;
      return this.#unfinished.has(file) && lastAtMs > atMs;
    });
  }

  async #surveyUnfinished(): Promise<Map<string, string[]>> {
    const filesByMarket = new Map<string, string[]>();
    for (const recording of this.#unfinished.values()) {
      for (const marketId of await this.#marketsIn(recording)) {
        if (!filesByMarket.get(marketId)?.push(recording.file)) filesByMarket.set(marketId, [recording.file]);
      }
    }
    return filesByMarket;
  }

  /** A tape that the `file` column does not name has to be read through. */
  async #marketsIn(recording: Recording): Promise<Iterable<string>> {
    const { catalog, tables } = this.#set.context;
    const table = tables.get(recording.file);
    if (table) return table.lastAtMsByMarket.keys();
    const named = catalog.inFile(recording.file);
    if (named.length > 0) return named.map(({ marketId }) => marketId);
    let last;
    for await (const batch of readTape(recording, this.#set.context)) last = batch.at(-1);
    return last?.kind === 'tape-end' ? last.marketIds : [];
  }
}
