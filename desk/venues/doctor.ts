import { z } from 'zod';
import { messageOf, Refusal } from '#base/errors.ts';
import type { KalshiKey } from '#connectors/kalshi/index.ts';
import type { Diagnosis } from '#connectors/venue/connection.ts';
import { defineHandoff, defineQuery, type Context } from '#core/actions/action.ts';
import { makeChange } from '#core/actions/change.ts';
import { pageOf, paging } from '#core/actions/paging.ts';
import { can } from '#core/actions/permissions.ts';
import { venues } from '#markets/venues.ts';
import { readDesk } from '../desks/desk.ts';
import { accessTo, askVenue } from './connect.ts';
import { readVenues, type StoredVenue } from './venue.ts';

const diagnosisSchema = z
  .object({
    venue: z.enum(venues),
    check: z.string(),
    status: z.enum(['ok', 'warning', 'failed']),
    detail: z.string(),
    remedy: z.string().optional().describe('How to mend it.'),
  })
  .meta({ id: 'Diagnosis' });

async function diagnose({ core }: Context, stored: StoredVenue): Promise<Diagnosis[]> {
  try {
    return await askVenue(stored.venue, await accessTo(core, stored), core.log, (connection) =>
      connection.diagnose(),
    );
  } catch (error) {
    return [{ check: 'Key', status: 'failed', detail: messageOf(error), remedy: 'Enter the key again.' }];
  }
}

export const diagnoseVenues = defineQuery({
  name: 'venues.diagnose',
  summary: 'Check the clock, region, key, scope, balances, shards and allowances at each venue in use',
  route: 'GET /doctor',
  access: can.manage,
  input: z.strictObject(paging),
  output: pageOf(diagnosisSchema),
  async handler(context) {
    const inUse = (await readVenues(context)).filter(({ use }) => use !== 'off');
    const found = await Promise.all(
      inUse.map(async (stored) =>
        (await diagnose(context, stored)).map((each) => ({ ...each, venue: stored.venue })),
      ),
    );
    return { items: found.flat(), nextCursor: null };
  },
});

export const checkKalshiDemo = defineHandoff({
  name: 'venues.checkKalshiDemo',
  summary:
    "Confirm on Kalshi's demo what its documents leave open. This trades play money, outside the ledger",
  route: 'POST /doctor/kalshi-demo',
  access: can.manage,
  input: z.strictObject({}),
  output: pageOf(diagnosisSchema),
  async handler(context) {
    const { core, companyId, actor } = context;
    const stored = (await readVenues(context)).find(({ venue }) => venue === 'kalshi');
    // These orders do not pass the gate, so they may never meet real money or a live desk's account.
    if (!stored?.simulated || (await readDesk(context)).mode !== 'paper') {
      throw new Refusal(
        'conflict',
        'These checks run only on a paper desk whose Kalshi endpoint is the demo or a simulator.',
      );
    }
    const { runDemoChecks } = await import('#connectors/kalshi/index.ts');
    const { endpoint, key } = await accessTo(core, stored);
    if (key === undefined) throw new Refusal('conflict', 'Add a key for the demo first.');

    await makeChange(core, companyId, actor, (change) =>
      Promise.resolve(
        change.record('venues.checkKalshiDemo', { subject: 'venue:kalshi', data: { endpoint } }),
      ),
    );
    const found = await runDemoChecks({ endpoint, key: key as KalshiKey }, core.log);
    return { items: found.map((each) => ({ ...each, venue: 'kalshi' as const })), nextCursor: null };
  },
});
