import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { Refusal, unlessConflict } from '#base/errors.ts';
import { formatPrice, formatSize } from '#base/money/index.ts';
import { defineHandoff, type Context } from '#core/actions/action.ts';
import { price, requiredText, shareInput, size } from '#core/actions/fields.ts';
import { perform, type Call } from '#core/actions/perform.ts';
import { invalidField } from '#core/actions/validate.ts';
import { outcomes } from '#markets/order.ts';
import { levelsFacing } from '#strategies/trading/edge.ts';
import { saleDownTo } from '#strategies/trading/exit.ts';
import { listBaskets, withdrawBasket } from '../baskets/actions.ts';
import { setDeskState } from '../desks/actions.ts';
import { readDesk } from '../desks/desk.ts';
import { readPortfolio } from '../ledger/portfolio.ts';
import { getMarket } from '../market-data/actions.ts';
import { marketId, termsIn } from '../market-data/market-view.ts';
import { cancelOrder, listOrders } from '../orders/actions.ts';
import { canOnDesk } from '../permissions.ts';
import { listProposals, withdrawProposal } from '../proposals/actions.ts';
import { proposalSchema } from '../proposals/proposal.ts';
import { submitProposal } from '../proposals/submit.ts';

const CANCEL_WAIT_MS = 5_000;
const WHY = 'Its position is being closed.';

const callBy = ({ actor, companyId }: Context, input: object): Call => ({ caller: actor, companyId, input });

/** An open order reserves the contracts that are to be sold. One that outlasts the wait gets its sale denied. */
async function clearOrders(context: Context, market: string | undefined): Promise<void> {
  const waiting = await perform(
    context.core,
    listProposals,
    callBy(context, { market, status: 'awaiting_approval', limit: 500 }),
  );
  for (const { id } of waiting.items)
    await unlessConflict(perform(context.core, withdrawProposal, callBy(context, { id, reason: WHY })));
  const working = async (): Promise<{ id: string }[]> =>
    (await perform(context.core, listOrders, callBy(context, { market, status: 'working', limit: 500 })))
      .items;
  for (const { id } of await working()) {
    await unlessConflict(perform(context.core, cancelOrder, callBy(context, { id, reason: WHY })));
  }
  for (const deadline = Date.now() + CANCEL_WAIT_MS; Date.now() < deadline && (await working()).length > 0;)
    await sleep(100);
}

/** Gives the markets of the baskets that outlast the wait. To sell one leg while another is being bought would unhedge it. */
async function clearBaskets(context: Context, market: string | undefined): Promise<Set<string>> {
  const baskets = async (status: string): Promise<{ id: string; legs: readonly { market: string }[] }[]> =>
    (await perform(context.core, listBaskets, callBy(context, { market, status, limit: 500 }))).items;
  for (const { id } of await baskets('awaiting_approval'))
    await unlessConflict(perform(context.core, withdrawBasket, callBy(context, { id, reason: WHY })));
  for (const deadline = Date.now() + CANCEL_WAIT_MS; ; await sleep(100)) {
    const legs = (await baskets('working')).flatMap((each) => each.legs);
    if (legs.length === 0 || Date.now() >= deadline) return new Set(legs.map((leg) => leg.market));
  }
}

/** The advice that comes with a single proposal, to repeat its `clientId`, is of no use here. */
function explainStop(error: unknown, market: string, untried: number): unknown {
  if (!(error instanceof Refusal) || error.code !== 'unavailable') return error;
  return new Refusal(
    'unavailable',
    `The desk is not answering, so closing stopped at ${market}, whose sale may still go through. Positions not tried: ${untried}. Close again to sell what remains.`,
    { cause: error },
  );
}

const closingSchema = z.object({
  market: z.string(),
  marketTitle: z.string(),
  outcome: z.enum(outcomes),
  size,
  floor: price.nullable(),
  proposal: proposalSchema
    .nullable()
    .describe('Null when it cannot be sold: nobody bids, or it is below the minimum size.'),
});
type Closing = z.output<typeof closingSchema>;

export const closePositions = defineHandoff({
  name: 'desk.closePositions',
  summary:
    'Cancel the working orders and sell every position, or those of one market, through the gate and within a price bound',
  route: 'POST /desk/close-positions',
  access: { ...canOnDesk.trade, agents: 'never' },
  input: z.strictObject({
    market: marketId
      .optional()
      .describe('Without it, the desk is also set to reduce only, so that nothing is bought again.'),
    slippageMax: shareInput.describe('How far below its best bid a contract may be sold.'),
    reason: requiredText(1_000),
  }),
  output: z.object({
    items: z.array(closingSchema),
  }),
  async handler(context, { market, slippageMax, reason }) {
    const { core } = context;
    const { state, limits } = await readDesk(context);
    if (slippageMax > limits.collar)
      throw invalidField('slippageMax', `may be at most the collar, ${formatPrice(limits.collar)}`);
    if (market === undefined && state === 'active')
      await perform(core, setDeskState, callBy(context, { state: 'reduce-only', reason }));
    await clearOrders(context, market);
    const inBaskets = await clearBaskets(context, market);

    const held = (await readPortfolio(context))!.positions.filter(
      (position) => (market === undefined || position.market === market) && !inBaskets.has(position.market),
    );
    const items: Closing[] = [];
    for (const position of held) {
      const view = await perform(core, getMarket, callBy(context, { id: position.market }));
      const best = levelsFacing({ outcome: position.outcome, side: 'sell' }, view.depth)[0]?.[0] ?? 0;
      const sale = saleDownTo({ ...position, market: termsIn(view), depth: view.depth }, best - slippageMax);
      const order = sale && {
        market: view.id,
        outcome: sale.outcome,
        side: 'sell',
        price: formatPrice(sale.price),
        size: formatSize(sale.size),
      };
      const proposal = order
        ? await perform(
            core,
            submitProposal,
            callBy(context, { ...order, reason, clientId: crypto.randomUUID() }),
          ).catch((error: unknown) => {
            throw explainStop(error, position.market, held.length - items.length - 1);
          })
        : null;
      items.push({ ...position, floor: sale?.price ?? null, proposal });
    }
    if (inBaskets.size === 0) return { items };
    throw new Refusal(
      'conflict',
      `A basket is still working in ${[...inBaskets].join(' and ')}, so nothing was sold there. Other positions tried: ${items.length}. Close again once it has ended.`,
    );
  },
});
