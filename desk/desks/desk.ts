import { sql, type Selectable } from 'kysely';
import { z } from 'zod';
import type { Tables } from '#base/database/database.ts';
import { Refusal } from '#base/errors.ts';
import { cash, priceInput, shareInput, time } from '#core/actions/fields.ts';
import type { InCompany } from '#core/actions/lookup.ts';
import { deskStates, type Limits } from '#risk/index.ts';

const deskMode = z.enum(['replay', 'paper', 'live']);
export type DeskMode = z.output<typeof deskMode>;

export type FeedSource =
  | { readonly kind: 'venues' }
  | { readonly kind: 'practice'; readonly seed: number; readonly startMs: number }
  | { readonly kind: 'recordings'; readonly files: readonly string[]; readonly fingerprint: string };

const feedStatus = z
  .enum(['starting', 'running', 'slowed', 'ended', 'failed'])
  .describe('`slowed` is real time, while an approval waits and someone has the desk open.');
export type FeedStatus = z.output<typeof feedStatus>;

const SPEED_MAX = 1_000_000;
export const speed = z.number().positive('must be above 0').max(SPEED_MAX, `must be at most ${SPEED_MAX}`);

export const limitsSchema = z
  .strictObject({
    orderLoss: shareInput,
    marketLoss: shareInput,
    eventLoss: shareInput,
    venueLoss: shareInput,
    deskLoss: shareInput,
    approvalPerEvent: shareInput,
    approvalPerDesk: shareInput,
    dailyLoss: shareInput,
    drawdown: shareInput,
  })
  .meta({ id: 'Limits', description: 'Shares of the bankroll.' });

export const sizingSchema = z.strictObject({
  kellyFraction: shareInput,
  minEdge: priceInput,
  slippageMax: shareInput,
  depthShareMax: shareInput,
  stakeShareMax: shareInput,
  orderShareMin: shareInput,
  topUpShareMin: shareInput,
});

export const deskSchema = z
  .object({
    mode: deskMode,
    source: z
      .enum(['practice', 'recordings', 'venues'])
      .describe('Practice markets are generated, so their profits mean nothing.'),
    money: z
      .enum(['paper', 'simulated', 'real'])
      .describe("A live desk's money is simulated on a simulator or on Kalshi's demo."),
    state: z.enum(deskStates),
    stateReason: z.string().nullable(),
    running: z.boolean().describe('Whether an engine holds the desk now.'),
    feed: feedStatus,
    fault: z.string().nullable().describe('Why the feed or the engine has stopped.'),
    clock: time.nullable().describe("The desk's own time, which in a replay is the recording's."),
    speed: z.number(),
    bankroll: cash,
    limits: limitsSchema,
    limitsVersion: z.int(),
    strategies: z.array(z.object({ name: z.string() })),
    sizing: sizingSchema,
  })
  .meta({ id: 'Desk' });

export type Desk = z.output<typeof deskSchema>;

export type StoredDesk = Selectable<Tables['desks']> & { limits: Limits; running: boolean };

export const noDesk = (): Refusal => new Refusal('not_found', 'This company has no trading desk.');

export function readDesk({ db, companyId }: InCompany): Promise<StoredDesk> {
  return db
    .selectFrom('desks')
    .innerJoin('deskLimits', (join) =>
      join.onRef('deskLimits.companyId', '=', 'desks.companyId').onRef('version', '=', 'limitsVersion'),
    )
    .selectAll('desks')
    .select(['limits', sql<boolean>`lease_until > now()`.as('running')])
    .where('desks.companyId', '=', companyId)
    .executeTakeFirstOrThrow(noDesk);
}
