import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { defineCommand, defineHandoff, defineQuery } from '#core/actions/action.ts';
import type { PersonActor } from '#core/actions/actor.ts';
import { makeChange, type Change } from '#core/actions/change.ts';
import type { InCompany } from '#core/actions/lookup.ts';
import { pageOf, paging } from '#core/actions/paging.ts';
import { can } from '#core/actions/permissions.ts';
import { invalidField } from '#core/actions/validate.ts';
import { putSecret, removeSecret } from '#core/secrets/secrets.ts';
import { workingStates } from '#markets/order-states.ts';
import { venues, type Venue } from '#markets/venues.ts';
import { readDesk } from '../desks/desk.ts';
import { ringEngine, tellEngine } from '../engine/inbox.ts';
import { askVenue } from './connect.ts';
import { keySchema, readKey } from './keys.ts';
import {
  differenceSchema,
  keyNameOf,
  readVenues,
  rowOfSettings,
  settingsOf,
  settingsSchema,
} from './venue.ts';
import { venueSchema, type StoredVenue, type VenueSettings } from './venue.ts';

const oneVenue = z.strictObject({ venue: z.enum(venues) });
const subject = ({ venue }: { venue: Venue }): string => `venue:${venue}`;

async function readVenue(company: InCompany, venue: Venue): Promise<StoredVenue> {
  const stored = (await readVenues(company)).find((each) => each.venue === venue);
  if (stored) return stored;
  await readDesk(company);
  throw new Refusal('conflict', 'A replay connects to no venue. Import the fund as a paper desk for that.');
}

async function show(
  { db, companyId }: InCompany,
  stored: StoredVenue,
): Promise<z.output<typeof venueSchema>> {
  const { venue, status, progress } = stored;
  const key = await db
    .selectFrom('secrets')
    .select(['label', 'updatedAt'])
    .where((row) => row.and({ companyId, name: keyNameOf(venue) }))
    .executeTakeFirst();
  const account = {
    agreedAt: progress?.agreedAtMs === undefined ? null : new Date(progress.agreedAtMs),
    differences: [...(progress?.unexplained ?? [])],
    shards: Object.entries(progress?.cashByShard ?? {}).map(([shard, cash]) => ({
      shard: Number(shard),
      cash,
    })),
    ignoredMarkets: stored.ignored,
  };
  return {
    venue,
    ...settingsOf(stored),
    key: key ?? null,
    status,
    account: stored.account === null ? null : account,
  };
}

/** Has the engine make way for one that connects as things now stand. It locks the desk, so call it first. */
export async function reconnectEngine({ db, companyId }: Change): Promise<void> {
  await db
    .updateTable('desks')
    .set((desk) => ({ venuesVersion: desk('venuesVersion', '+', 1) }))
    .where('companyId', '=', companyId)
    .returning(ringEngine(companyId).as('rung'))
    .execute();
  await db.updateTable('deskVenues').set({ status: null }).where('companyId', '=', companyId).execute();
}

function checkEndpoint(venue: Venue, endpoint: string, { operator }: PersonActor): void {
  if (endpoint === 'demo' && venue !== 'kalshi') throw invalidField('endpoint', 'only Kalshi has a demo');
  // The server makes the requests, so an address of one's own choosing reaches whatever the server can.
  if (endpoint !== 'demo' && endpoint !== 'production' && !operator) {
    throw new Refusal('forbidden', `endpoint: only the instance's operator may give a URL`);
  }
}

async function hasStakeAt({ db, companyId }: InCompany, venue: Venue): Promise<boolean> {
  const found = await db
    .selectFrom('positions')
    .select('marketId as market')
    .where('companyId', '=', companyId)
    .unionAll(
      db
        .selectFrom('orders')
        .select('market')
        .where('companyId', '=', companyId)
        .where('status', 'in', workingStates),
    )
    .execute();
  return found.some(({ market }) => market.startsWith(`${venue}:`));
}

async function checkSettings(
  change: Change<PersonActor>,
  stored: StoredVenue,
  wanted: VenueSettings,
): Promise<void> {
  const { venue } = stored;
  const movesAway = wanted.endpoint !== stored.endpoint;
  if (stored.account !== null && (movesAway || wanted.simulated !== stored.simulated)) {
    throw invalidField('endpoint', 'a live desk stays with its account. Go live anew for another');
  }
  // An import stores an address that nobody has approved, with its venue off.
  if (movesAway || (stored.use === 'off' && wanted.use !== 'off'))
    checkEndpoint(venue, wanted.endpoint, change.actor);
  if (wanted.use === 'trade' && stored.account === null && (await readDesk(change)).mode === 'live') {
    throw invalidField('use', `this live desk was opened without an account at ${venue}`);
  }
  if ((wanted.use === 'off' || movesAway) && (await hasStakeAt(change, venue))) {
    throw new Refusal(
      'conflict',
      `The desk has positions or orders at ${venue}. Set it to prices until they have ended.`,
    );
  }
}

export const listVenues = defineQuery({
  name: 'venues.list',
  summary: "List the desk's venues, with their settings, health and reconciliation. A replay has none",
  route: 'GET /venues',
  access: can.read,
  input: z.strictObject(paging),
  output: pageOf(venueSchema),
  handler: async (context) => ({
    items: await Promise.all((await readVenues(context)).map((stored) => show(context, stored))),
    nextCursor: null,
  }),
});

export const updateVenue = defineCommand({
  name: 'venues.update',
  summary: 'Set a venue to trade, prices only or off, or change its address or the markets followed there',
  route: 'PATCH /venues/:venue',
  access: can.manage,
  subject,
  input: settingsSchema.partial().extend(oneVenue.shape),
  output: venueSchema,
  async handler(change, { venue, ...changes }) {
    await reconnectEngine(change);
    const stored = await readVenue(change, venue);
    // What was said of one address is not true of the next.
    const simulated = stored.simulated && (changes.endpoint ?? stored.endpoint) === stored.endpoint;
    const wanted = { ...settingsOf(stored), simulated, ...changes };
    await checkSettings(change, stored, wanted);
    // A key is for the address that it was given for.
    if (wanted.endpoint !== stored.endpoint) await removeSecret(change, keyNameOf(venue));
    await change.db
      .updateTable('deskVenues')
      .set(rowOfSettings(wanted))
      .where((row) => row.and({ companyId: change.companyId, venue }))
      .execute();
    return show(change, await readVenue(change, venue));
  },
});

// Not a command, whose input would be audited.
export const setVenueKey = defineHandoff({
  name: 'venues.setKey',
  summary: "Store or rotate a venue's key. It is encrypted, and can never be read back",
  route: 'PUT /venues/:venue/key',
  access: can.manage,
  input: keySchema.extend(oneVenue.shape),
  output: venueSchema,
  async handler(context, { venue, ...given }) {
    const { core, companyId, actor } = context;
    const stored = await readVenue(context, venue);
    const secret = await readKey(venue, given);
    if (stored.account !== null) {
      const access = { endpoint: stored.endpoint, key: secret.value };
      const identity = await askVenue(venue, access, core.log, ({ account }) => account!.identify());
      if (identity !== stored.account)
        throw new Refusal('conflict', "This key is another account's. A live desk stays with its account.");
    }
    await makeChange(core, companyId, actor, async (change) => {
      await reconnectEngine(change);
      await putSecret(change, keyNameOf(venue), secret);
      change.record('venues.setKey', { subject: subject({ venue }), data: { label: secret.label } });
    });
    return show(context, stored);
  },
});

export const removeVenueKey = defineCommand({
  name: 'venues.removeKey',
  summary: "Erase a venue's key",
  route: 'DELETE /venues/:venue/key',
  access: can.manage,
  subject,
  input: oneVenue,
  output: venueSchema,
  async handler(change, { venue }) {
    await reconnectEngine(change);
    const stored = await readVenue(change, venue);
    if (stored.account !== null && (stored.use !== 'off' || (await hasStakeAt(change, venue)))) {
      throw new Refusal(
        'conflict',
        'A live desk needs its key to watch and cancel. Replace the key, or switch the venue off first.',
      );
    }
    await removeSecret(change, keyNameOf(venue));
    // The account is now free to serve another desk.
    await change.db
      .updateTable('deskVenues')
      .set({ account: null })
      .where((row) => row.and({ companyId: change.companyId, venue }))
      .execute();
    return show(change, { ...stored, account: null });
  },
});

export const acceptVenueFigures = defineCommand({
  name: 'venues.acceptFigures',
  summary: "Correct the ledger to the venue's figures, for the differences given",
  route: 'POST /venues/:venue/accept-figures',
  access: can.manage,
  subject,
  input: oneVenue.extend({
    differences: z.array(differenceSchema).min(1).max(1_000).describe('As the venue was listed with them.'),
    isTransfer: z
      .boolean()
      .default(false)
      .describe('The difference in cash is a deposit or withdrawal, and so no profit or loss.'),
  }),
  output: oneVenue,
  async handler(change, { venue, differences, isTransfer }) {
    const standing = (await readVenue(change, venue)).progress?.unexplained ?? [];
    const textOf = (difference: (typeof differences)[number]): string =>
      JSON.stringify(z.encode(differenceSchema, difference));
    if (!differences.every((given) => standing.some((each) => textOf(each) === textOf(given)))) {
      throw new Refusal('conflict', 'The differences have changed. Look at them again.');
    }
    await tellEngine(change, { kind: 'venue-is-right', venue, differences, isTransfer });
    return { venue };
  },
});
