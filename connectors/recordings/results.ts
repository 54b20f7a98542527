import type { SettledEvent } from '#markets/events.ts';
import type { RecordingSet } from './find.ts';
import type { Recording } from './formats/format.ts';
import { readTape, type TapeEnd } from './tape.ts';

/** Gives each result of `markets.csv` at the end of the last tape that holds its market. */
export class CatalogResults {
  readonly #set: RecordingSet;
  readonly #unfinished: Map<string, Recording>;
  readonly #waiting = new Set<string>();
  #filesByMarket: Map<string, string[]> | undefined;

  constructor(set: RecordingSet) {
    this.#set = set;
    this.#unfinished = new Map(set.recordings.map((recording) => [recording.file, recording]));
  }

  async dueAt({ file, atMs, marketIds }: TapeEnd): Promise<SettledEvent[]> {
    const { catalog, yesAssumed } = this.#set.context;
    this.#unfinished.delete(file);
    for (const marketId of marketIds) {
      if (catalog.get(marketId)?.result && !yesAssumed.has(marketId)) this.#waiting.add(marketId);
    }
    if (this.#waiting.size === 0) return [];

    const filesByMarket = (this.#filesByMarket ??= await this.#surveyUnfinished());
    const goesOn = (marketId: string): boolean =>
      filesByMarket.get(marketId)?.some((other) => this.#unfinished.has(other)) === true;
    const due = [...this.#waiting].filter((marketId) => !goesOn(marketId));
    for (const marketId of due) this.#waiting.delete(marketId);
    return due.map((marketId) => ({ kind: 'settled', atMs, marketId, ...catalog.get(marketId)!.result! }));
  }

  async #surveyUnfinished(): Promise<Map<string, string[]>> {
    const filesByMarket = new Map<string, string[]>();
    for (const recording of this.#unfinished.values()) {
      for (const marketId of await this.#marketsIn(recording)) {
        filesByMarket.set(marketId, [...(filesByMarket.get(marketId) ?? []), recording.file]);
      }
    }
    return filesByMarket;
  }

  /** A tape that the `file` column does not name has to be read through. */
  async #marketsIn(recording: Recording): Promise<readonly string[]> {
    const named = this.#set.context.catalog.inFile(recording.file);
    if (named.length > 0) return named.map(({ marketId }) => marketId);
    let last;
    for await (const batch of readTape(recording, this.#set.context)) last = batch.at(-1);
    return last?.kind === 'tape-end' ? last.marketIds : [];
  }
}
