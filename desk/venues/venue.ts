import type { Selectable } from 'kysely';
import { z } from 'zod';
import type { Tables } from '#base/database/database.ts';
import type { Cash } from '#base/money/index.ts';
import { cash, requiredText, size, sizeInput, time } from '#core/actions/fields.ts';
import type { InCompany } from '#core/actions/lookup.ts';
import { outcomes } from '#markets/order.ts';
import { venues, type Venue } from '#markets/venues.ts';
import type { Difference } from '../engine/live/differences.ts';

export const venueUse = z.enum(['trade', 'prices', 'off']);
export type VenueUse = z.output<typeof venueUse>;

const filterSchema = z.strictObject({
  series: requiredText(200).optional(),
  tag: requiredText(200).optional(),
  volumeMin: sizeInput.optional().describe('Contracts traded in the last 24 hours.'),
  closesWithinHours: z.number().positive().max(1_000_000).optional(),
  marketsMax: z.int().min(1).max(5_000).default(20).describe('The most that it adds, busiest first.'),
});

/** A key sent in the clear could be used by whoever saw it. */
function isSafeAddress(given: string): boolean {
  const url = URL.parse(given);
  if (!url || url.username || url.password || url.search || url.hash) return false;
  return (
    url.protocol === 'https:' ||
    (url.protocol === 'http:' && /^(127(\.\d+){3}|localhost|\[::1\])$/.test(url.hostname))
  );
}

export const settingsFields = {
  use: venueUse.describe('Trade there, only read its prices, or leave it alone.'),
  endpoint: requiredText(500)
    .refine(
      (given) => given === 'production' || given === 'demo' || isSafeAddress(given),
      'must be production, demo, an https URL or an http URL on this machine',
    )
    .refine(
      (given) => !/(^|\.)(kalshi|polymarket)\.com\.?$/.test(URL.parse(given)?.hostname ?? ''),
      "is the venue's own address: say production",
    )
    .describe('`production`, `demo` (Kalshi only) or a URL, which only the operator may set.'),
  simulated: z.boolean().describe('Says that the URL leads to a simulator, whose money is not real.'),
  watchlist: z
    .array(requiredText(300))
    .max(5_000)
    .describe('Tickers, slugs or condition ids, of markets or of events.'),
  filters: z.array(filterSchema).max(50),
};

export const settingsSchema = z.strictObject(settingsFields);
export type VenueSettings = z.output<typeof settingsSchema>;

export const differenceSchema = z
  .discriminatedUnion('kind', [
    z.strictObject({ kind: z.literal('cash'), ours: cash, theirs: cash }),
    z.strictObject({
      kind: z.literal('position'),
      marketId: requiredText(300),
      outcome: z.enum(outcomes),
      ours: size,
      theirs: size,
    }),
  ])
  .meta({ id: 'Difference' });

const statusSchema = z.object({
  feed: z.enum(['connecting', 'streaming', 'polling', 'down', 'blocked']),
  detail: z.string().optional(),
  markets: z.int().describe('How many it follows.'),
  warnings: z.array(z.string()),
  hold: z.string().optional().describe('Why no order can go there just now.'),
});

export type VenueStatus = z.output<typeof statusSchema>;

/** How far reconciliation has got, for the next engine. */
export interface AccountProgress {
  readonly backfilledToMs: number;
  readonly unexplained: readonly Difference[];
  readonly bookings: number;
  readonly agreedAtMs: number | undefined;
  readonly cashByShard: Readonly<Record<number, Cash>> | undefined;
}

export const venueSchema = z
  .object({
    venue: z.enum(venues),
    ...settingsFields,
    key: z
      .object({ label: z.string(), updatedAt: time })
      .nullable()
      .describe('The key itself is never given back.'),
    status: statusSchema.nullable().describe('Null while no engine has connected to it.'),
    account: z
      .object({
        agreedAt: time.nullable().describe("When the ledger last matched the venue's figures."),
        differences: z.array(differenceSchema),
        shards: z.array(z.object({ shard: z.int(), cash })),
        ignoredMarkets: z.array(z.string()),
      })
      .nullable()
      .describe('Only on a live desk.'),
  })
  .meta({ id: 'Venue' });

export type StoredVenue = Selectable<Tables['deskVenues']>;

export const keyNameOf = (venue: Venue): string => `${venue} key`;

export function readVenues({ db, companyId }: InCompany): Promise<StoredVenue[]> {
  return db
    .selectFrom('deskVenues')
    .selectAll()
    .where('companyId', '=', companyId)
    .orderBy('venue')
    .execute();
}

export const settingsOf = ({ use, endpoint, simulated, selection }: StoredVenue): VenueSettings => ({
  use,
  endpoint,
  simulated,
  watchlist: [...selection.watchlist],
  filters: [...selection.filters],
});

/** Production is never simulated and Kalshi's demo always is, whatever anyone says. */
export function rowOfSettings({
  use,
  endpoint,
  simulated,
  ...selection
}: VenueSettings): Pick<StoredVenue, 'use' | 'endpoint' | 'simulated'> & { selection: string } {
  const isSimulated = endpoint === 'demo' || (simulated && endpoint !== 'production');
  return { use, endpoint, simulated: isSimulated, selection: JSON.stringify(selection) };
}
