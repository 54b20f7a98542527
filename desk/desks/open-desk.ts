import { z } from 'zod';
import { notify } from '#base/database/notifications.ts';
import type { Cash } from '#base/money/index.ts';
import type { Change } from '#core/actions/change.ts';
import type { Posting } from '#risk/index.ts';
import type { Venue } from '#markets/venues.ts';
import { DESK_FREE_TOPIC } from '../engine/lease.ts';
import { writeJournal } from '../ledger/journal.ts';
import type { Edition } from '../strategies/edition.ts';
import { enrol } from '../strategies/roster.ts';
import { rowOfSettings, settingsSchema, type VenueSettings } from '../venues/venue.ts';
import { deskSchema, type StoredDesk } from './desk.ts';

export interface NewVenue {
  readonly venue: Venue;
  readonly settings: VenueSettings;
  readonly live?: { readonly account: string; readonly openedAt: Date; readonly ignored: string[] };
}

export interface NewDesk extends Pick<StoredDesk, 'mode' | 'source' | 'speed' | 'strategies' | 'sizing'> {
  readonly bankroll: Cash;
  readonly limits: StoredDesk['limits'];
  readonly venues: readonly NewVenue[];
  /** Every strategy that it runs, those in shadow too. */
  readonly roster: readonly Edition[];
  /** Puts the bankroll in the ledger. */
  readonly opening: readonly Posting[];
}

const termsSchema = deskSchema.pick({
  mode: true,
  speed: true,
  bankroll: true,
  limits: true,
  strategies: true,
  sizing: true,
});

export async function openDesk(change: Change, desk: NewDesk): Promise<void> {
  const { db, companyId } = change;
  const { mode, speed, bankroll, source } = desk;
  const json = {
    source: JSON.stringify(source),
    strategies: JSON.stringify(desk.strategies),
    sizing: JSON.stringify(desk.sizing),
  };
  await db
    .insertInto('desks')
    .values({ companyId, mode, speed, bankroll, ...json })
    .execute();
  await db
    .insertInto('deskLimits')
    .values({ companyId, version: 1, limits: JSON.stringify(desk.limits) })
    .execute();
  for (const { venue, settings, live } of desk.venues) {
    await db
      .insertInto('deskVenues')
      .values({ companyId, venue, ...rowOfSettings(settings), ignored: [], ...live })
      .execute();
  }
  for (const edition of desk.roster) await enrol(change, edition);
  await writeJournal(change, [{ cause: 'deposit:opening', at: new Date(), postings: desk.opening }]);
  await notify(db, DESK_FREE_TOPIC);

  const venues = desk.venues.map(({ settings, ...venue }) => ({
    ...venue,
    ...z.encode(settingsSchema, settings),
  }));
  const roster = desk.roster.map(({ name, version, params }) => ({ name, version, params }));
  change.record('desk.open', {
    subject: 'desk:settings',
    data: { ...z.encode(termsSchema, desk), source, venues, roster },
  });
}
