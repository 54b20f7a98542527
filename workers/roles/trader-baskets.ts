import { z } from 'zod';
import { unlessConflict } from '#base/errors.ts';
import { CENT, ONE } from '#base/money/index.ts';
import type { BuiltinRun } from '#core/agents/roles.ts';
import { listBaskets } from '#desk/baskets/actions.ts';
import { basketTermsSchema, type Basket } from '#desk/baskets/basket.ts';
import { getBasketIdea, type BasketIdea } from '#desk/baskets/ideas.ts';
import { haveSameLegs } from '#desk/baskets/legs.ts';
import { submitBasket } from '#desk/baskets/submit.ts';
import type { Desk } from '#desk/desks/desk.ts';
import { getMarket } from '#desk/market-data/actions.ts';
import { termsIn } from '#desk/market-data/market-view.ts';
import type { BasketTerms } from '#markets/basket.ts';
import { sizeBasket, type LegMarket } from '#strategies/baskets/sizing.ts';
import { causesOf } from './reading.ts';
import { hasCapital, type CapitalInUse } from './trader-capital.ts';
import { stakedIn, whyUntraded } from './trader-decision.ts';

/** A basket must be this much cheaper than the one that a person refused, or that failed, before it is tried again. */
const MATERIAL_GAIN = 2 * CENT;
/** On the wall clock. By then the books that a basket failed on are gone. */
const RETRY_FAILED_AFTER_MS = 15 * 60_000;

const priceOf = ({ legs }: { legs: readonly { price: number }[] }): number =>
  legs.reduce((sum, { price }) => sum + price, 0);

/** Why the last basket on the same legs speaks against another. */
function lessonOf(last: Basket, terms: BasketTerms): string | undefined {
  if (priceOf(last) - priceOf(terms) >= MATERIAL_GAIN) return undefined;
  if (last.denials[0]?.code === 'APPROVAL_REJECTED' || last.size < last.sizeAsked)
    return 'A person rejected or cut the last one, and it is not much cheaper now.';
  // Each failure pays a spread, so a leg that is offered but never fills must not be tried without end.
  const hasFailed = last.status === 'unwound' || last.status === 'stopped';
  return hasFailed && Date.now() - last.createdAt.getTime() < RETRY_FAILED_AFTER_MS
    ? 'A leg of the last one failed a short while ago.'
    : undefined;
}

/** The terms to propose, or why there are none. */
async function weigh(
  run: BuiltinRun,
  desk: Desk,
  idea: BasketIdea,
  capital: CapitalInUse,
): Promise<{ terms?: BasketTerms; reason: string }> {
  if (desk.state !== 'active') return { reason: `The desk is ${desk.state}.` };
  if (desk.paused.strategies.includes(idea.strategy))
    return { reason: `The strategy ${idea.strategy} is paused.` };
  const untraded = await whyUntraded(
    run,
    idea.legs.map(({ market }) => market),
  );
  if (untraded) return { reason: untraded };
  const earlier: Basket[] = [];
  const markets: LegMarket[] = [];
  for (const { market: id } of idea.legs) {
    earlier.push(...(await run.call(listBaskets, { market: id, limit: 20 })).items);
    const market = await run.call(getMarket, { id });
    if (market.status !== 'open') return { reason: `${market.title} is ${market.status}.` };
    if (desk.paused.markets.includes(id)) return { reason: `${market.title} is paused on this desk.` };
    markets.push({ market: termsIn(market), depth: market.depth, staked: await stakedIn(run, id) });
  }
  if (earlier.some(({ status }) => ['queued', 'awaiting_approval', 'working'].includes(status)))
    return { reason: 'Another basket is open in one of its markets.' };

  const sizing = sizeBasket({
    basket: { legs: idea.legs.map((leg) => ({ ...leg, price: leg.price / ONE })), payout: idea.payout / ONE },
    ...{ markets, bankroll: desk.bankroll, settings: desk.sizing },
    lossMax: await capital.lossMaxFor(idea.strategy),
    nowMs: Math.max(desk.clock?.getTime() ?? 0, idea.at.getTime()),
  });
  if (sizing.kind === 'none') return { reason: await capital.explain(idea.strategy, sizing) };
  const last = earlier.find(({ legs }) => haveSameLegs(legs, idea.legs));
  const lesson = last && lessonOf(last, sizing.terms);
  return lesson ? { reason: lesson } : sizing;
}

/** The newest idea of each strategy on each set of legs: a pair is found from both of its markets. */
async function freshIdeas(run: BuiltinRun, desk: Desk): Promise<BasketIdea[]> {
  const ideas: BasketIdea[] = [];
  for (const id of causesOf(run, 'basket-idea').toSorted().toReversed()) {
    const idea = await run.call(getBasketIdea, { id });
    const isRepeat = ideas.some(
      ({ strategy, legs }) => strategy === idea.strategy && haveSameLegs(legs, idea.legs),
    );
    if (!idea.shadow && hasCapital(desk, idea.strategy) && !isRepeat) ideas.push(idea);
  }
  return ideas;
}

/** Sizes and proposes the basket ideas that woke the run, and gives how many it proposed. The engine does the rest. */
export async function proposeBaskets(run: BuiltinRun, desk: Desk, capital: CapitalInUse): Promise<number> {
  let proposed = 0;
  for (const idea of await freshIdeas(run, desk)) {
    const { terms, reason } = await weigh(run, desk, idea, capital);
    const title = idea.legs[0]!.marketTitle;
    if (!terms) {
      run.log(`${title} No basket. ${reason}`);
      continue;
    }
    const legs = terms.legs.map(({ marketId, ...leg }) => ({ ...leg, market: marketId }));
    // The id comes from the idea, so a rerun after a crash cannot propose it again.
    const cause = { clientId: `idea:${idea.id}`, ideaId: idea.id, reason };
    const basket = await unlessConflict(
      run.call(submitBasket, { ...z.encode(basketTermsSchema, { ...terms, legs }), ...cause }),
    );
    if (!basket) continue;
    proposed++;
    capital.note(idea.strategy, basket.verdicts.at(-1));
    const verdict = [`${basket.status.replace('_', ' ')}.`, ...basket.denials.map(({ message }) => message)];
    run.log(`${title} A basket: ${verdict.join(' ')}`);
  }
  return proposed;
}
