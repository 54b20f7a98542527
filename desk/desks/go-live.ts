import { z } from 'zod';
import { codeOf, Refusal } from '#base/errors.ts';
import { describeCash, ONE } from '#base/money/index.ts';
import type { Catalogued, Holdings, VenueConnection } from '#connectors/venue/connection.ts';
import type { VenueFill, VenueReport } from '#connectors/venue/trading.ts';
import { defineHandoff } from '#core/actions/action.ts';
import type { PersonActor } from '#core/actions/actor.ts';
import { makeChange, type Change } from '#core/actions/change.ts';
import { id, name } from '#core/actions/fields.ts';
import { can } from '#core/actions/permissions.ts';
import { invalidField } from '#core/actions/validate.ts';
import { INSTANCE_CHAIN } from '#core/audit/chain.ts';
import type { Core } from '#core/core.ts';
import { putSecret, readSecret, type Secret } from '#core/secrets/secrets.ts';
import { templateOf } from '#core/templates/export.ts';
import { createFromTemplate } from '#core/templates/found.ts';
import type { Template } from '#core/templates/template.ts';
import { EMPTY_DEPTH } from '#markets/book.ts';
import type { Venue } from '#markets/venues.ts';
import { accounts, RiskState, type Posting } from '#risk/index.ts';
import { askVenue } from '../venues/connect.ts';
import { keyNameOf, readVenues, settingsOf } from '../venues/venue.ts';
import { carryOver } from './carry-over.ts';
import { readDesk } from './desk.ts';
import { openDesk, type NewDesk, type NewVenue } from './open-desk.ts';

const CONFIRMATION = 'go live';
const UNCONFIRMED_FOR_MS_MAX = 60 * 60_000;

export interface LivePlan {
  readonly template: Template;
  readonly desk: Pick<NewDesk, 'limits' | 'strategies' | 'roster' | 'sizing' | 'venues'>;
  readonly keys: ReadonlyMap<Venue, Secret>;
  readonly existingPositions: 'adopt' | 'ignore';
  /** The paper company that it comes from, whose people and set-up it takes along. */
  readonly from?: string;
}

interface Opening extends Holdings {
  readonly venue: Venue;
  readonly account: string;
  readonly openedAt: Date;
  readonly markets: readonly Catalogued[];
}

function readOpening(core: Core, { venue, settings }: NewVenue, key: Secret | undefined): Promise<Opening> {
  if (!key)
    throw new Refusal(
      'conflict',
      `There is no key for ${venue}. Add one, or set that venue to prices or off.`,
    );
  const fills = new Map<string, VenueFill>();
  const onReport = (report: VenueReport): unknown =>
    report.kind === 'fill' && fills.set(report.fill.key, report.fill);
  const read = async (connection: VenueConnection): Promise<Opening> => {
    const failed = (await connection.diagnose()).find(({ status }) => status === 'failed');
    if (failed)
      throw new Refusal(
        'conflict',
        `${venue} is not ready. ${failed.check}: ${failed.detail} ${failed.remedy ?? ''}`.trim(),
      );
    const account = await connection.account!.identify();
    const openedAt = new Date();
    const holdings = await connection.account!.readHoldings();
    const markets = await connection.markets.lookUp(holdings.positions.map(({ marketId }) => marketId));
    // A recent fill may or may not be in those holdings, and would be counted twice or not at all.
    const quietSinceMs = openedAt.getTime() - connection.account!.readLagMs;
    await connection.account!.backfill(quietSinceMs - UNCONFIRMED_FOR_MS_MAX);
    if (fills.values().some(({ atMs, status }) => atMs >= quietSinceMs || status === 'provisional')) {
      throw new Refusal(
        'conflict',
        `The account at ${venue} has just traded. Go live once it has been quiet for a few minutes.`,
      );
    }
    return { ...holdings, venue, account, openedAt, markets };
  };
  return askVenue(venue, { endpoint: settings.endpoint, key: key.value }, core.log, read, onReport);
}

/** Books what the accounts hold as capital. A position that has settled, or in a market we cannot read, is ignored. */
function bookOpenings(
  openings: readonly Opening[],
  adopts: boolean,
): { risk: RiskState; postings: Posting[]; adopted: Catalogued[] } {
  const risk = new RiskState();
  const adopted = adopts ? openings.flatMap(({ markets }) => markets).filter(({ result }) => !result) : [];
  const postings = openings.flatMap(({ venue, cash, positions }) => [
    ...risk.deposit(venue, cash),
    ...positions.flatMap((position) => {
      const entry = adopted.find(({ market }) => market.id === position.marketId);
      return entry ? risk.restate(entry, position, accounts.capital).postings : [];
    }),
  ]);
  return { risk, postings, adopted };
}

async function storeAdopted(
  { db, companyId }: Change,
  adopted: readonly Catalogued[],
  risk: RiskState,
): Promise<void> {
  for (const { market, status } of adopted) {
    const blank = { depth: JSON.stringify(EMPTY_DEPTH), trades: '[]', updatedAt: new Date() };
    await db
      .insertInto('markets')
      .values({ companyId, id: market.id, terms: JSON.stringify(market), status, ...blank })
      .execute();
  }
  for (const position of risk.positions())
    await db
      .insertInto('positions')
      .values({ ...position, companyId })
      .execute();
}

async function copyMembers(change: Change, from: string): Promise<void> {
  const { db, companyId, actor } = change;
  const members = await db
    .selectFrom('members')
    .select(['personId', 'level'])
    .where('companyId', '=', from)
    .where('personId', '!=', actor.id)
    .execute();
  for (const member of members) {
    await db
      .insertInto('members')
      .values({ ...member, companyId })
      .execute();
    change.record('members.set', { subject: `member:${member.personId}`, data: { level: member.level } });
  }
}

/** Makes a new company whose desk trades the venues' accounts, with the money that is really in them. */
export async function openLiveCompany(
  core: Core,
  actor: PersonActor,
  plan: LivePlan,
): Promise<{ companyId: string; warnings: string[] }> {
  const traded = plan.desk.venues.filter(({ settings }) => settings.use === 'trade');
  if (traded.length === 0) throw new Refusal('conflict', 'No venue is set to trade.');
  if (new Set(traded.map(({ settings }) => settings.simulated)).size > 1) {
    throw new Refusal(
      'conflict',
      'One venue has real money and the other simulated. A ledger holds only one kind.',
    );
  }
  const openings: Opening[] = [];
  for (const venue of traded) openings.push(await readOpening(core, venue, plan.keys.get(venue.venue)));

  const { risk, postings, adopted } = bookOpenings(openings, plan.existingPositions === 'adopt');
  const bankroll = risk.equity();
  if (bankroll < ONE)
    throw new Refusal('conflict', `The accounts hold ${describeCash(bankroll)}. Fund one first.`);
  const venues = plan.desk.venues.map((each): NewVenue => {
    const opening = openings.find(({ venue }) => venue === each.venue);
    if (!opening) return each;
    const held = new Set(opening.positions.map(({ marketId }) => marketId));
    const ignored = [...held].filter((marketId) => !adopted.some(({ market }) => market.id === marketId));
    return { ...each, live: { account: opening.account, openedAt: opening.openedAt, ignored } };
  });
  const limits = { ...plan.desk.limits, approvalPerEvent: 0, approvalPerDesk: 0 };

  return makeChange(core, INSTANCE_CHAIN, actor, async (onInstance) => {
    const { change, warnings } = await createFromTemplate(onInstance, plan.template, { from: plan.from });
    const { companyId } = change;
    await openDesk(change, {
      ...plan.desk,
      mode: 'live',
      source: { kind: 'venues' },
      speed: 1,
      bankroll,
      limits,
      venues,
      opening: postings,
    });
    await storeAdopted(change, adopted, risk);
    for (const [venue, key] of plan.keys) await putSecret(change, keyNameOf(venue), key);

    const happening = {
      subject: `company:${companyId}`,
      data: { from: plan.from, existingPositions: plan.existingPositions },
    };
    onInstance.record('desk.goLive', happening);
    if (plan.from !== undefined) {
      await copyMembers(change, plan.from);
      await carryOver(change, plan.from);
      onInstance.within(plan.from).record('desk.goLive', happening);
    }
    return { companyId, warnings };
  }).catch((error: unknown) => {
    throw codeOf(error) === '23505'
      ? new Refusal('conflict', 'One of these accounts already serves a live desk, and may serve only one.')
      : error;
  });
}

export const goLive = defineHandoff({
  name: 'desk.goLive',
  summary:
    "Make a live company from this paper one. It starts with the accounts' balances, and every order needs approval",
  route: 'POST /desk/go-live',
  creates: true,
  access: can.manage,
  input: z.strictObject({
    confirm: z.string().describe(`The words "${CONFIRMATION}".`),
    existingPositions: z
      .enum(['adopt', 'ignore'])
      .describe('An ignored position stays out of the ledger, and its market is not traded.'),
    name: name.optional(),
  }),
  output: z.object({ companyId: id, warnings: z.array(z.string()) }),
  async handler(context, input) {
    if (input.confirm.trim().toLowerCase() !== CONFIRMATION)
      throw invalidField('confirm', `must be the words "${CONFIRMATION}"`);
    const desk = await readDesk(context);
    if (desk.mode !== 'paper')
      throw new Refusal('conflict', `Only a paper desk can go live, and this one is ${desk.mode}.`);
    const stored = await readVenues(context);
    const keys = new Map<Venue, Secret>();
    for (const { venue } of stored) {
      const key = await readSecret(context, keyNameOf(venue));
      if (key) keys.set(venue, key);
    }
    const template = await templateOf(context);
    return openLiveCompany(context.core, context.actor, {
      template: { ...template, name: input.name ?? `${template.name.slice(0, 190)} (live)` },
      desk: {
        ...desk,
        roster: [],
        venues: stored.map((each) => ({ venue: each.venue, settings: settingsOf(each) })),
      },
      keys,
      existingPositions: input.existingPositions,
      from: context.companyId,
    });
  },
});
