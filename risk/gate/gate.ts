import type { Cash } from '#base/money/index.ts';
import { limitInCash } from '../limits.ts';
import {
  approvalChecks,
  isPriceInRange,
  isSizeInRange,
  isWayOut,
  marketChecks,
  newRiskChecks,
  orderChecks,
  requestChecks,
  type Check,
} from './checks.ts';
import { conductChecks, entryChecks } from './guard-checks.ts';
import type { GateRequest, Measurement } from './request.ts';
import type { LimitUse, Verdict } from './verdict.ts';

/** Decides whether an order may go to its venue. It reserves nothing. */
export function judge(request: GateRequest): Verdict {
  const { listing, terms, approved } = request;
  if (listing && listing.market.id !== terms.marketId) {
    throw new Error(`An order in ${terms.marketId} came with ${listing.market.id}`);
  }
  const run = <Finding, Known>(checks: readonly Check<Finding, Known>[], known: Known): Finding[] =>
    checks.map((check) => check(request, known)).filter((finding): finding is Finding => finding !== false);

  const measured = measure(request);
  const denials = run(requestChecks, measured);
  if (listing) denials.push(...run(marketChecks, listing));
  if (measured) denials.push(...run(orderChecks, measured), ...run(conductChecks, measured));
  if (measured && !measured.impact.reduces) {
    denials.push(...run(entryChecks, measured), ...run(newRiskChecks, measured));
  }
  if (measured && !isWayOut(request, measured)) denials.push(...(request.breaches ?? []));

  let approvalReasons = !measured || denials.length > 0 || approved ? [] : run(approvalChecks, measured);
  const { pendingOfAgent: count, guards } = request;
  if (approvalReasons.length > 0 && count !== undefined && count >= guards.pendingPerAgent) {
    denials.push({ code: 'TOO_MANY_PENDING', count, countMax: guards.pendingPerAgent });
    approvalReasons = [];
  }
  const denied = !measured || denials.length > 0;
  const status = denied ? 'denied' : approvalReasons.length > 0 ? 'awaiting_approval' : 'accepted';
  const { worstLoss = 0, newRisk = 0, reduces = false } = measured?.impact ?? {};
  return {
    status,
    denials,
    approvalReasons,
    worstLoss,
    newRisk,
    unapprovedRisk: status === 'accepted' && !approved ? newRisk : 0,
    reduces,
    limitUse: measured?.limitUse ?? [],
  };
}

function measure(request: GateRequest): Measurement | undefined {
  const { terms, listing, risk, limits, bankroll, forecast, capital = Infinity } = request;
  if (!listing || !isPriceInRange(terms) || !isSizeInRange(terms)) return undefined;
  const impact = risk.impactOf(listing.market, terms);
  const use = (name: LimitUse['name'], before: Cash, after: Cash): LimitUse => ({
    name,
    before,
    after,
    limit: Math.min(limitInCash(limits, name, bankroll), name === 'strategyLoss' ? capital : Infinity),
  });
  const { before, after } = impact;
  const attributed = (
    name: LimitUse['name'],
    kind: 'categories' | 'strategies',
    label: string | undefined,
  ): LimitUse[] => {
    const total =
      label === undefined ? undefined : risk.attributed(kind, label, terms.marketId, after.market);
    return total ? [use(name, total.before, total.after)] : [];
  };
  const limitUse = [
    use('orderLoss', 0, impact.newRisk),
    use('marketLoss', before.market, after.market),
    use('eventLoss', before.event, after.event),
    ...attributed('categoryLoss', 'categories', listing.market.category),
    ...attributed('strategyLoss', 'strategies', forecast?.strategy),
    use('venueLoss', before.venue, after.venue),
    use('deskLoss', before.desk, after.desk),
  ];
  return { listing, impact, limitUse };
}
