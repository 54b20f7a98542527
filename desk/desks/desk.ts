import { sql, type Selectable } from 'kysely';
import { z } from 'zod';
import type { Tables } from '#base/database/database.ts';
import { shareRead } from '#base/database/gather.ts';
import { Refusal } from '#base/errors.ts';
import { ONE } from '#base/money/index.ts';
import { cash, priceInput, rate, shareInput, time } from '#core/actions/fields.ts';
import type { InCompany } from '#core/actions/lookup.ts';
import { deskStates, type Guards, type Limits } from '#risk/index.ts';
import { executions } from '#strategies/trading/settings.ts';

const deskMode = z.enum(['replay', 'paper', 'live']);
export type DeskMode = z.output<typeof deskMode>;

export type FeedSource =
  | { readonly kind: 'venues' }
  | { readonly kind: 'practice'; readonly seed: number; readonly startMs: number }
  | {
      readonly kind: 'recordings';
      readonly files: readonly string[];
      readonly map?: Readonly<Record<string, string>> | undefined;
      readonly fingerprint: string;
    };

const feedStatus = z
  .enum(['starting', 'running', 'slowed', 'ended', 'failed'])
  .describe('`slowed` is real time, while an approval waits and someone has the desk open.');
export type FeedStatus = z.output<typeof feedStatus>;

const SPEED_MAX = 1_000_000;
export const speed = z.number().positive('must be above 0').max(SPEED_MAX, `must be at most ${SPEED_MAX}`);

const count = z.int().min(0).max(1_000_000_000);

export const pausedSchema = z.object({ markets: z.array(z.string()), strategies: z.array(z.string()) });

export const limitsSchema = z
  .strictObject({
    orderLoss: shareInput,
    marketLoss: shareInput,
    eventLoss: shareInput,
    categoryLoss: shareInput,
    strategyLoss: shareInput,
    venueLoss: shareInput,
    deskLoss: shareInput,
    approvalPerEvent: shareInput,
    approvalPerDesk: shareInput,
    dailyLoss: shareInput,
    drawdown: shareInput,
    collar: shareInput.describe('Dollars through the best price.'),
    depthShare: rate
      .refine((share) => share >= 0 && share <= 1_000 * ONE, 'must be from 0 to 1000')
      .describe('Times the visible depth.'),
    forecastAgeSeconds: count,
    closeMarginSeconds: count,
    ordersPerMinute: count,
    pendingPerAgent: count,
  })
  .meta({ id: 'Limits', description: 'Those down to `drawdown` are shares of the bankroll.' });

export const sizingSchema = z.strictObject({
  kellyFraction: shareInput,
  minEdge: priceInput,
  slippageMax: shareInput,
  depthShareMax: shareInput,
  stakeShareMax: shareInput,
  orderShareMin: shareInput,
  topUpShareMin: shareInput,
  yearlyReturnMin: rate.refine((share) => share >= 0, 'must be 0 or more'),
  repriceMove: shareInput,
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
    paused: pausedSchema,
    workingOrders: z.int().describe('On a halted desk, the orders whose cancel is still unconfirmed.'),
    running: z.boolean().describe('Whether an engine holds the desk now.'),
    feed: feedStatus,
    fault: z.string().nullable().describe('Why the feed or the engine has stopped.'),
    clock: time.nullable().describe("The desk's own time, which in a replay is the recording's."),
    speed: z.number(),
    bankroll: cash,
    limits: limitsSchema,
    limitsVersion: z.int(),
    strategies: z
      .array(
        z.object({
          name: z.string(),
          execution: z.enum(executions),
          capital: cash.optional().describe('The most that it may have at risk, within `strategyLoss`.'),
        }),
      )
      .describe('Those that have capital. The others forecast in shadow.'),
    sizing: sizingSchema,
  })
  .meta({ id: 'Desk' });

export type Desk = z.output<typeof deskSchema>;

export type StoredDesk = Selectable<Tables['desks']> & { limits: Limits & Guards; running: boolean };

export const noDesk = (): Refusal => new Refusal('not_found', 'This company has no trading desk.');

export async function requireDesk({ db, companyId }: InCompany): Promise<void> {
  await shareRead(db, `desk ${companyId}`, () =>
    db.selectFrom('desks').select('mode').where('companyId', '=', companyId).executeTakeFirstOrThrow(noDesk),
  );
}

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

/** Every batch locks this row too, so no order is judged by the old terms after a change has been answered. */
export function lockDesk({ db, companyId }: InCompany): Promise<Pick<StoredDesk, 'state' | 'paused'>> {
  return db
    .selectFrom('desks')
    .select(['state', 'paused'])
    .where('companyId', '=', companyId)
    .forNoKeyUpdate()
    .executeTakeFirstOrThrow(noDesk);
}
