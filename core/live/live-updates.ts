import type { Db } from '#base/database/database.ts';
import { notify, type Notifications } from '#base/database/notifications.ts';
import type { Log } from '#base/log.ts';

const MERGE_WINDOW_MS = 100;
export const WATCH_INTERVAL_MS = 2_000;

/**
 * Tells browsers which kinds of thing have changed in a company, so that they read them again.
 * It sends after the commit and merges bursts: a NOTIFY inside every transaction would make commits queue.
 */
export class LiveUpdates {
  readonly #db: Db;
  readonly #notifications: Notifications;
  readonly #log: Log;
  readonly #unsent = new Map<string, Set<string>>();

  constructor(db: Db, notifications: Notifications, log: Log) {
    this.#db = db;
    this.#notifications = notifications;
    this.#log = log;
  }

  publish(companyId: string, topics: Iterable<string>): void {
    if (this.#unsent.size === 0) setTimeout(() => this.#send(), MERGE_WINDOW_MS).unref();
    this.#unsent.set(companyId, new Set([...(this.#unsent.get(companyId) ?? []), ...topics]));
  }

  subscribe(companyId: string, listener: (topics: string[]) => void): () => void {
    return this.#notifications.subscribe(`live:${companyId}`, (message) => listener(message.split(',')));
  }

  /** An open page says this every `WATCH_INTERVAL_MS`, since it may be served by any process. */
  announceWatcher(companyId: string): Promise<void> {
    return notify(this.#db, `watching:${companyId}`);
  }

  onWatcher(companyId: string, listener: () => void): () => void {
    return this.#notifications.subscribe(`watching:${companyId}`, listener);
  }

  #send(): void {
    for (const [companyId, topics] of this.#unsent) {
      notify(this.#db, `live:${companyId}`, [...topics].join(',')).catch((error: unknown) =>
        this.#log.debug({ err: error }, 'a live update was dropped'),
      );
    }
    this.#unsent.clear();
  }
}
