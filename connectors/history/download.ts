import { messageOf, Refusal } from '#base/errors.ts';
import { formatPrice } from '#base/money/index.ts';
import type { Venue } from '#markets/venues.ts';
import { describeCount, limits } from '../recordings/limits.ts';
import type { Catalogued, Span, VenueMarkets } from '../venue/connection.ts';
import { DownloadFolder } from './download-folder.ts';
import { endingLines, keepsQuotes, openingLines, pieceLines, resultIn } from './past-lines.ts';
import {
  askedIn,
  checkSameOptions,
  lifeIn,
  piecesOf,
  spanOf,
  type HistoryOptions,
  type Plan,
} from './plan.ts';
import { openSource, refuseEmptySelection, withRetries, type Job } from './source.ts';

/** One market's fault leaves the others to be fetched. This many in a row are the venue's. */
const FAILURES_IN_A_ROW_MAX = 3;
/** Polymarket's old prices stand for three hours each, whatever period is asked for. */
const COARSEST_PRICE_MS = 3 * 3_600_000;

export interface DownloadJob extends Job {
  /** In pieces, counting those of earlier runs. */
  readonly onProgress: (done: number, total: number) => void;
}

export interface Downloaded {
  readonly folder: string;
  readonly span: Span;
  readonly files: string[];
  readonly results: number;
  /** How many pieces this run fetched, and how many earlier runs had. */
  readonly pieces: { readonly fetched: number; readonly kept: number };
  readonly warnings: string[];
}

/** Fetches whatever the folder still lacks. */
export async function downloadHistory(options: HistoryOptions, job: DownloadJob): Promise<Downloaded> {
  const span = spanOf(options, Date.now());
  await using stack = new AsyncDisposableStack();
  const folder = stack.adopt(new DownloadFolder(options.out), (opened) => opened.close());
  let plan = folder.readPlan();
  if (plan) checkSameOptions(plan, options);

  const venues = new Map<Venue, VenueMarkets>();
  for (const source of options.sources)
    venues.set(source.venue, (await openSource(source, job, stack)).markets);
  try {
    if (!plan) folder.savePlan((plan = await makePlan(options, span, venues, job)));
    return await new Download(options, plan, folder, job).run(venues);
  } catch (error) {
    if (!job.signal.aborted) throw error;
    throw new Refusal('unavailable', 'Stopped. Run the same command to fetch the rest.');
  }
}

async function makePlan(
  options: HistoryOptions,
  span: Span,
  venues: ReadonlyMap<Venue, VenueMarkets>,
  job: Job,
): Promise<Plan> {
  const markets = new Map<string, Catalogued>();
  const warnings: string[] = [];
  for (const { venue, selection } of options.sources) {
    const found = await withRetries(job, () => venues.get(venue)!.discover(selection, span));
    warnings.push(...found.warnings);
    for (const entry of found.markets) {
      const { fromMs, toMs } = lifeIn(span, entry);
      if (fromMs < toMs) markets.set(entry.market.id, entry);
      else warnings.push(`${entry.market.id} is left out: it did not trade in that time.`);
    }
  }
  if (markets.size === 0) throw refuseEmptySelection(warnings);
  if (markets.size > limits.files) {
    const most = `at most ${describeCount(limits.files)} can be replayed together`;
    throw new Refusal('too_large', `${describeCount(markets.size)} markets match, and ${most}. Lower --max.`);
  }
  return { asked: askedIn(options), span, markets: [...markets.values()], warnings };
}

class Download {
  readonly #options: HistoryOptions;
  readonly #plan: Plan;
  readonly #folder: DownloadFolder;
  readonly #job: DownloadJob;
  readonly #warnings: string[];
  readonly #failures: string[] = [];
  readonly #pieces = { fetched: 0, kept: 0 };
  #pieceCount = 0;

  constructor(options: HistoryOptions, plan: Plan, folder: DownloadFolder, job: DownloadJob) {
    this.#options = options;
    this.#plan = plan;
    this.#folder = folder;
    this.#job = job;
    this.#warnings = [...plan.warnings];
    for (const entry of plan.markets) {
      const pieces = piecesOf(lifeIn(plan.span, entry), options.periodMinutes);
      this.#pieceCount += pieces.length;
      this.#pieces.kept += pieces.filter((_, index) => folder.has(entry.market.id, index)).length;
    }
  }

  async run(venues: ReadonlyMap<Venue, VenueMarkets>): Promise<Downloaded> {
    const { span, markets } = this.#plan;
    this.#job.onProgress(this.#pieces.kept, this.#pieceCount);
    await Promise.all([...venues].map(([venue, reader]) => this.#fetchVenue(venue, reader)));

    const missing = markets.filter(({ market }) => !this.#folder.has(market.id)).length;
    if (missing > 0) {
      const state = `${missing} of ${markets.length} markets are unfinished`;
      throw new Refusal(
        'unavailable',
        `${state}. Run the same command to fetch the rest. ${this.#failures[0]}`,
      );
    }
    if (markets.some(({ market }) => !keepsQuotes[market.venue])) this.#warnings.push(this.#pricesWarning());
    return {
      folder: this.#folder.path,
      span,
      files: markets.map(({ market }) => this.#folder.fileOf(market.id)).toSorted(),
      results: markets.filter((entry) => resultIn(span, entry)).length,
      pieces: this.#pieces,
      warnings: this.#warnings,
    };
  }

  async #fetchVenue(venue: Venue, reader: VenueMarkets): Promise<void> {
    let failuresInARow = 0;
    for (const entry of this.#plan.markets) {
      if (entry.market.venue !== venue || this.#folder.has(entry.market.id)) continue;
      try {
        await this.#fetchMarket(entry, reader);
        failuresInARow = 0;
      } catch (error) {
        this.#failures.push(`${entry.market.id}: ${messageOf(error)}`);
        if (this.#job.signal.aborted || ++failuresInARow === FAILURES_IN_A_ROW_MAX) return;
      }
    }
  }

  async #fetchMarket(entry: Catalogued, reader: VenueMarkets): Promise<void> {
    const { market } = entry;
    const { periodMinutes, assumedSpread } = this.#options;
    const life = lifeIn(this.#plan.span, entry);
    const pieces = piecesOf(life, periodMinutes);
    for (const [index, piece] of pieces.entries()) {
      if (this.#folder.has(market.id, index)) continue;
      // The period that ends first in a piece began before it.
      const asked = { ...piece, fromMs: piece.fromMs - Math.max(periodMinutes * 60_000, COARSEST_PRICE_MS) };
      const candles = await withRetries(this.#job, () => reader.candles(market, asked, periodMinutes));
      this.#folder.savePiece(market.id, index, pieceLines(market, piece, candles, assumedSpread));
      this.#job.onProgress(this.#pieces.kept + ++this.#pieces.fetched, this.#pieceCount);
    }
    const opening = openingLines(market, life.fromMs, assumedSpread);
    if (!this.#folder.finish(market.id, pieces.length, opening, endingLines(entry, life)))
      this.#warnings.push(`The venue has no prices of ${market.id} for that time and period.`);
  }

  #pricesWarning(): string {
    const { assumedSpread } = this.#options;
    const fact = 'Polymarket keeps past prices but no quotes';
    return assumedSpread === undefined
      ? `${fact}, so no order fills on its markets in a replay. --assume-spread makes up quotes around the prices.`
      : `${fact}. Those written are made up, at least ${formatPrice(assumedSpread)} apart around each price.`;
  }
}
