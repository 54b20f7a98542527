import type { Approval, Fill, Forecast, Order, Proposal, Settlement, Signal, Verdict } from '../api/types.ts';
import { isAmended, orderIn } from '../approvals/payoff.ts';
import { cents, dollars, percent } from '../format/numbers.ts';
import { describePayout } from '../markets/result.ts';
import { describeEnding, describeFills, describeUnbooked, isWorking } from '../orders/fills.ts';
import { contracts, describeTerms, inTermsOf, sentencesOf } from '../orders/terms.ts';

/** In the order in which they follow from each other, which settles ties on the desk's clock. */
const steps = [
  'signal',
  'forecast',
  'proposal',
  'held',
  'approved',
  'accepted',
  'denied',
  'provisional',
  'fill',
  'voided',
  'unfilled',
  'settlement',
] as const;

export type Step = (typeof steps)[number];

/** One line of the activity feed. */
export interface Beat {
  readonly key: string;
  readonly step: Step;
  /** On the desk's clock. */
  readonly at: string;
  readonly market: string;
  readonly marketTitle: string;
  readonly who: string;
  readonly did: string;
  readonly settlement?: Settlement;
}

export interface Records {
  readonly signals: readonly Signal[];
  readonly forecasts: readonly Forecast[];
  readonly proposals: readonly Proposal[];
  readonly approvals: readonly Approval[];
  readonly orders: readonly Order[];
  readonly fills: readonly Fill[];
  readonly settlements: readonly Settlement[];
}

type Source = Pick<Beat, 'at' | 'market' | 'marketTitle'> & { readonly id: string };

function beat(step: Step, { id, at, market, marketTitle }: Source, who: string, did: string): Beat {
  return { key: `${step}:${id}`, step, at, market, marketTitle, who, did };
}

function ofSignal(signal: Signal): Beat {
  const lean = signal.direction === 'none' ? '' : ` for ${signal.direction.toUpperCase()}`;
  return beat('signal', signal, signal.author.name, `raised a signal${lean}. ${signal.summary}`);
}

/** Told in terms of the outcome that it finds cheap, since that is the one that may be bought. */
function ofForecast(forecast: Forecast): Beat {
  const { probability, mid, author } = forecast;
  const outcome = mid !== null && probability < Number(mid) ? 'no' : 'yes';
  const view = `priced ${outcome.toUpperCase()} at ${percent(inTermsOf(outcome, probability))}`;
  const market = mid === null ? '' : `; the market says ${cents(inTermsOf(outcome, mid))}`;
  return beat('forecast', forecast, author.name, `${view}${market}.`);
}

function ofVerdict(source: Source, { status, worstLoss, denials }: Verdict): Beat {
  const loss = dollars(worstLoss);
  if (status === 'denied')
    return beat('denied', source, 'The gate', `denied the order. ${sentencesOf(denials)}`);
  return status === 'accepted'
    ? beat('accepted', source, 'The gate', `accepted the order, risking ${loss}.`)
    : beat('held', source, 'The gate', `held it for a person, as it risks ${loss}.`);
}

function describeApproval(asked: Proposal, approval: Approval | undefined): string {
  const approved = approval && orderIn(approval);
  return approved && isAmended(asked, approved)
    ? `approved it, changed to ${describeTerms(approved)}.`
    : 'approved the order.';
}

function ofProposal(proposal: Proposal, approval: Approval | undefined): Beat[] {
  const [first, second] = proposal.verdicts;
  if (!first) return [];
  const asked = { ...proposal, at: first.at };
  const beats = [
    beat('proposal', asked, proposal.author.name, `proposed to ${describeTerms(proposal)}.`),
    ofVerdict(asked, first),
  ];
  if (second) {
    const decided = { ...proposal, at: second.at };
    const approver = approval?.decidedBy?.name ?? 'A person';
    beats.push(
      beat('approved', decided, approver, describeApproval(proposal, approval)),
      ofVerdict(decided, second),
    );
  } else if (first.status === 'awaiting_approval' && proposal.status === 'denied') {
    beats.push(beat('denied', asked, 'Not placed.', sentencesOf(proposal.denials)));
  }
  return beats;
}

/** Fills that share a status and an order, or one that was made by hand. */
function ofFills(id: string, fills: readonly Fill[]): Beat {
  const { status, orderId } = fills[0]!;
  const source = { ...fills[0]!, id };
  const who = { provisional: 'Matched', confirmed: 'Filled', voided: 'Voided' }[status];
  const lead = orderId === null ? `${who}, by hand at the venue.` : `${who}.`;
  return status === 'confirmed'
    ? beat('fill', source, lead, describeFills(fills))
    : beat(status, source, lead, describeUnbooked(fills, status));
}

function ofSettlement(settlement: Settlement): Beat {
  const did = `${describePayout(settlement.payout)}. The desk's ${contracts(settlement)} paid ${dollars(settlement.proceeds)}.`;
  return { ...beat('settlement', settlement, 'The market settled', did), settlement };
}

/** What the fund has done, newest first. */
export function storyOf(records: Records): Beat[] {
  const approvals = new Map(records.approvals.map((approval) => [approval.subjectId, approval]));
  const trades = Map.groupBy(records.fills, ({ id, orderId, status }) => `${status}:${orderId ?? id}`);
  const matched = new Set(records.fills.map(({ orderId }) => orderId));
  return [
    ...records.signals.map(ofSignal),
    ...records.forecasts.map(ofForecast),
    ...records.proposals.flatMap((proposal) => ofProposal(proposal, approvals.get(proposal.id))),
    ...[...trades].map(([id, fills]) => ofFills(id, fills)),
    ...records.orders
      .filter((order) => !isWorking(order) && Number(order.filled) === 0 && !matched.has(order.id))
      .map((order) => beat('unfilled', order, 'Not filled.', describeEnding(order))),
    ...records.settlements.map(ofSettlement),
  ].toSorted(
    (a, b) =>
      b.at.localeCompare(a.at) ||
      a.market.localeCompare(b.market) ||
      steps.indexOf(b.step) - steps.indexOf(a.step),
  );
}

/** Gathers neighbouring beats about one market, so that its title is said once. */
export function chaptersOf(beats: readonly Beat[]): Beat[][] {
  const chapters: Beat[][] = [];
  for (const each of beats) {
    const last = chapters.at(-1);
    if (last?.[0]?.market === each.market) last.push(each);
    else chapters.push([each]);
  }
  return chapters;
}
