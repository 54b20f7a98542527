import { messageOf, Refusal } from '#base/errors.ts';
import type { Log } from '#base/log.ts';
import { pause } from '#base/repeat.ts';
import type { MarketEvent } from '#markets/events.ts';
import type { Venue } from '#markets/venues.ts';
import { connectVenue, type VenueAccess } from '../connect.ts';
import { backoffMs } from '../venue/backoff.ts';
import type { MarketSelection, VenueConnection } from '../venue/connection.ts';

const ATTEMPTS_MAX = 4;

/** A venue, and the markets wanted from it. */
export interface Source {
  readonly venue: Venue;
  readonly access: VenueAccess;
  readonly selection: MarketSelection;
}

/** What a recording or a download runs under. */
export interface Job {
  readonly signal: AbortSignal;
  readonly log: Log;
  /** Takes a sentence for the person who is watching. */
  readonly note: (sentence: string) => void;
}

/** Closes when the job is stopped, which ends any request under way, and at the latest with `stack`. */
export async function openSource(
  { venue, access }: Source,
  { signal, log }: Job,
  stack: AsyncDisposableStack,
  onMarketEvents: (events: readonly MarketEvent[]) => void = () => {},
): Promise<VenueConnection> {
  const listener = { log, onMarketEvents, onReport: (): void => {}, onReconnect: (): void => {} };
  const connection = await connectVenue(venue, access, listener);
  let closing: Promise<void> | undefined;
  const close = (): void => void (closing ??= connection.close());
  signal.addEventListener('abort', close);
  stack.defer(() => {
    signal.removeEventListener('abort', close);
    close();
    return closing;
  });
  return connection;
}

/** Tries again while the venue is unavailable. Any other refusal would only be repeated. */
export async function withRetries<Result>(
  { signal, note }: Job,
  read: () => Promise<Result>,
): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    signal.throwIfAborted();
    try {
      const result = await read();
      // A read that was cut short may have given only a part.
      signal.throwIfAborted();
      return result;
    } catch (error) {
      const mayPass = error instanceof Refusal && error.code === 'unavailable';
      if (!mayPass || signal.aborted || attempt === ATTEMPTS_MAX) throw error;
      note(`Trying again (${attempt + 1} of ${ATTEMPTS_MAX}): ${messageOf(error)}`);
      await pause(backoffMs(attempt), signal);
    }
  }
}

export function refuseEmptySelection(warnings: readonly string[]): Refusal {
  return new Refusal('not_found', ['No market matches.', ...warnings].join(' '));
}
