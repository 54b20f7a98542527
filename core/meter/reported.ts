import { Refusal } from '#base/errors.ts';
import type { Cash } from '#base/money/index.ts';
import type { AgentActor } from '../actions/actor.ts';
import { makeChange } from '../actions/change.ts';
import { readAgent } from '../agents/staff.ts';
import { bookReport, recordCost } from '../budgets/book.ts';
import { noUsage, tokensIn, type Usage } from '../budgets/cost.ts';
import type { Core } from '../core.ts';
import { findPriceByName, modelOfRun } from './models.ts';
import { costOf, tokenKinds } from './price.ts';

const REPORTED_TOKENS_MAX = 1e11;

/** What was spent since the last report. */
export interface ReportedUsage {
  /** Left out, the usage is priced as the agent's model. */
  readonly amount?: Cash | undefined;
  readonly usage?: Partial<Usage> | undefined;
  readonly description?: string;
}

const isCount = (given: number, max: number): boolean =>
  Number.isSafeInteger(given) && given >= 0 && given <= max;

/**
 * For a runtime that calls its model past the gateway. It books even past a cap and after the run has ended.
 * Tokens that cannot be priced are booked, and then refused, so that the run stops instead of reading as free.
 */
export async function bookReportedUsage(
  core: Core,
  actor: AgentActor,
  { amount: given, usage: counted, description = 'Reported by the agent' }: ReportedUsage,
): Promise<{ paused: boolean }> {
  const usage = { ...noUsage };
  for (const kind of tokenKinds) usage[kind] = counted?.[kind] ?? 0;
  if (
    !isCount(given ?? 0, Infinity) ||
    !tokenKinds.every((kind) => isCount(usage[kind], REPORTED_TOKENS_MAX))
  )
    throw new Refusal('invalid_input', 'The agent reported a cost or a count of tokens that cannot be true.');
  const tokens = tokensIn(usage);
  const inCompany = { db: core.db, companyId: actor.companyId };
  const name = await modelOfRun(core.db, actor);
  const price = given === undefined && name ? await findPriceByName(inCompany, name) : undefined;
  const amount = given ?? (price && costOf(usage, price));

  if (tokens > 0 || amount) {
    await makeChange(core, actor.companyId, actor, async (change) => {
      const cost = await bookReport(change, {
        ...name,
        agentId: actor.id,
        runId: actor.runId,
        amount: amount ?? 0,
        tokens,
        usage: counted && usage,
        description: amount === undefined ? `${description}, at an unknown price` : description,
      });
      recordCost(change, 'costs.book', cost);
    });
  }
  if (tokens > 0 && amount === undefined) {
    throw new Refusal(
      'conflict',
      'The agent reported tokens but no cost. Name a provider and a model with a known price in its runtime.',
    );
  }
  return { paused: (await readAgent(inCompany, actor.id)).status !== 'active' };
}
