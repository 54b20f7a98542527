import { messageOf, Refusal } from '#base/errors.ts';
import { repeat, type Repeating, type Stoppable } from '#base/repeat.ts';
import type { MarketEvent } from '#markets/events.ts';
import { optionalText } from '../frames/fields.ts';
import type { VenueListener } from '../venue/connection.ts';
import type { VenueReport } from '../venue/trading.ts';
import type { Endpoint, Hosts, Timings } from './endpoints.ts';

const MESSAGE_LENGTH_MAX = 400;

/** What the parts of one connection share: its hosts, its lifetime, and the only way to its listener. */
export class Link {
  readonly environment: Endpoint['environment'];
  readonly hosts: Hosts;
  readonly timings: Timings;
  readonly #listener: VenueListener;
  readonly #closing = new AbortController();
  readonly signal = this.#closing.signal;
  readonly #running = new Set<Stoppable>();
  readonly #secrets = new Set<string>();

  constructor({ environment, hosts, timings }: Endpoint, listener: VenueListener) {
    this.environment = environment;
    this.hosts = hosts;
    this.timings = timings;
    this.#listener = listener;
  }

  /** The venue repeats API keys in its messages, so its words are cleaned of these before anyone sees them. */
  keepSecret(...secrets: string[]): void {
    for (const secret of secrets) this.#secrets.add(secret);
  }

  /** An error or the venue's own words, as one short line without secrets. */
  describe(problem: unknown): string {
    let text = messageOf(problem);
    for (const secret of this.#secrets) text = text.replaceAll(secret, '[secret]');
    return optionalText(text.slice(0, MESSAGE_LENGTH_MAX)) ?? '';
  }

  warn(what: string, problem: unknown): void {
    if (!this.signal.aborted)
      this.#listener.log.warn({ cause: this.describe(problem) }, `Polymarket: ${what}`);
  }

  /** However the read fails, its caller gets a `Refusal`. */
  async refusing<T>(read: Promise<T>): Promise<T> {
    return read.catch((error: unknown) => {
      const code = error instanceof Refusal ? error.code : 'unavailable';
      throw new Refusal(code, `Polymarket: ${this.describe(error)}`);
    });
  }

  emit(events: readonly MarketEvent[]): void {
    if (!this.signal.aborted && events.length > 0) this.#listener.onMarketEvents(events);
  }

  report(report: VenueReport): void {
    if (this.signal.aborted) return;
    if (report.kind === 'fill' || report.reason === undefined) this.#listener.onReport(report);
    else this.#listener.onReport({ ...report, reason: this.describe(report.reason) });
  }

  mayHaveMissedReports(): void {
    if (!this.signal.aborted) this.#listener.onReconnect();
  }

  /** Runs a chore now and after each pause, until the connection closes. */
  every(pauseMs: number, name: string, chore: () => void | Promise<void>): Repeating {
    const repeating = repeat(this.#listener.log, name, pauseMs, async () => {
      if (!this.signal.aborted) await Promise.try(chore).catch((error) => this.warn(`${name} failed`, error));
    });
    this.own(repeating);
    return repeating;
  }

  own(part: Stoppable): void {
    if (this.signal.aborted) void part.stop();
    else this.#running.add(part);
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.all([...this.#running].map((part) => part.stop()));
  }
}
