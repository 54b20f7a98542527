import { decimal, decimalText, UNIT } from '#connectors/simulators/common/decimal.ts';
import { isWorking } from '#markets/order-states.ts';
import { accounts } from '#risk/index.ts';
import { basketsAreSound } from './basket-auditor.ts';
import type { Books } from './books.ts';
import { Tally } from './tally.ts';
import type { Answer } from './trader.ts';

/** What the run saw for itself, outside both sides' records. */
export interface Witness {
  /** The marks of order requests that left Vigil more than once. */
  readonly sentTwice: readonly string[];
  readonly answers: ReadonlyMap<string, Answer>;
  readonly decisions: ReadonlyMap<string, 'approve' | 'reject'>;
}

type Figures = readonly (readonly [name: string, value: string])[];

const text = (micros: number): string => decimalText(BigInt(micros));
const plain = (amount: string): string => decimalText(decimal(amount));

function* differences(kind: string, ours: Figures, theirs: Figures): Iterable<string> {
  for (const figures of [ours, theirs])
    for (const name of Tally.of(figures.map(([each]) => each)).repeated())
      yield `${kind} ${name} is booked twice`;
  const [here, there] = [new Map(ours), new Map(theirs)];
  for (const name of new Set([...here.keys(), ...there.keys()])) {
    if (here.get(name) === there.get(name)) continue;
    yield `${kind} ${name}: ours is ${here.get(name) ?? 'missing'}, the venue's is ${there.get(name) ?? 'missing'}`;
  }
}

function* placedOnce({ theirs, orders }: Books, { sentTwice }: Witness): Iterable<string> {
  const placed = theirs.flatMap((records) => records.orders).map(({ id, clientId }) => clientId ?? id);
  for (const name of Tally.of(placed).repeated()) yield `order ${name} was placed twice`;
  for (const mark of sentTwice) yield `order ${mark} left Vigil twice`;
  for (const id of Tally.of(orders.map(({ proposalId }) => proposalId)).repeated())
    yield `proposal ${id} has two orders`;
}

function* ordersAgree({ theirs, orders }: Books): Iterable<string> {
  const atVenues = new Map(theirs.flatMap((records) => records.orders).map((order) => [order.id, order]));
  for (const { id, status, filled, market, venueOrderId } of orders) {
    const record = atVenues.get(venueOrderId ?? '');
    atVenues.delete(venueOrderId ?? '');
    if (isWorking(status)) yield `order ${id} was left ${status}`;
    else if (record?.status === 'open') yield `order ${id} is ${status}, but still rests at the venue`;
    else if (record && status === 'rejected' && record.status === 'filled')
      yield `order ${id} is rejected, but the venue filled it`;
    if (record && record.marketId !== market) yield `order ${id} went to ${record.marketId}, not ${market}`;
    if (text(filled) !== plain(record?.filled ?? '0'))
      yield `order ${id} has filled ${text(filled)}, and at the venue ${record?.filled ?? 'nothing'}`;
  }
  for (const { id, marketId } of atVenues.values())
    yield `venue order ${id} in ${marketId} is no order of ours`;
}

function* ordersWereAllowed(books: Books, { decisions }: Witness): Iterable<string> {
  const proposals = new Map(books.proposals.map((proposal) => [proposal.id, proposal]));
  const approvals = new Map(books.approvals.map((approval) => [approval.subjectId, approval]));
  const limits = new Map(books.limits.map((row) => [row.version, row.limits]));
  const terms = ['market', 'outcome', 'side', 'price', 'size', 'type'] as const;
  for (const order of books.orders) {
    const proposal = proposals.get(order.proposalId);
    // A basket is put to a person once, for all its orders.
    const asked = books.baskets.find(({ id }) => id === order.basketId) ?? proposal;
    const [first] = asked?.verdicts ?? [];
    if (
      !proposal ||
      !first ||
      [asked, proposal].some((each) => each?.verdicts.at(-1)?.status !== 'accepted')
    ) {
      yield `order ${order.id} has no verdict that accepts it`;
      continue;
    }
    if (terms.some((term) => order[term] !== proposal[term]))
      yield `order ${order.id} is not what was judged`;
    const isDue = first.status !== 'accepted' || limits.get(first.limitsVersion)?.approvalPerEvent === 0;
    const approval = approvals.get(order.basketId ?? proposal.id);
    const isApproved =
      approval?.status === 'approved' &&
      approval.decidedBy?.kind === 'person' &&
      decisions.get(approval.id) === 'approve';
    if (isDue && !isApproved) yield `order ${order.id} lacks a person's approval`;
  }
}

function* answersStand({ proposals }: Books, { answers }: Witness): Iterable<string> {
  for (const clientId of Tally.of(proposals.map((each) => each.clientId)).repeated())
    yield `clientId ${clientId} has two proposals`;
  for (const { id, status } of proposals)
    if (status !== 'accepted' && status !== 'denied') yield `proposal ${id} was left ${status}`;
  const stored = new Map(proposals.map((proposal) => [proposal.id, proposal]));
  for (const [clientId, { id, status, orderId }] of answers) {
    const proposal = stored.get(id);
    const stands =
      status === 'awaiting_approval' ||
      (proposal?.status === status && proposal.orderId === (orderId ?? null));
    if (!proposal || !stands) yield `${clientId} was answered ${status}, which is not what is stored`;
  }
}

/** In YES terms, since Kalshi records a sale of one outcome as a purchase of the other. */
function describeFill(
  { outcome, side }: { outcome: string; side: string },
  price: bigint,
  size: string,
  fee: string,
): string {
  const direction = (outcome === 'yes') === (side === 'buy') ? 'bid' : 'ask';
  return `${direction} ${size} at ${decimalText(outcome === 'yes' ? price : UNIT - price)} with a fee of ${fee}`;
}

function* fillsAgree({ theirs, fills, orders }: Books): Iterable<string> {
  const venueIds = new Map(orders.map(({ id, venueOrderId }) => [id, venueOrderId]));
  for (const { key, status } of fills) if (status === 'provisional') yield `fill ${key} was left provisional`;
  const ours: Figures = fills
    .filter(({ status }) => status === 'confirmed')
    .map((fill) => [
      fill.key,
      `${describeFill(fill, BigInt(fill.price), text(fill.size), text(fill.fee))} for ${venueIds.get(fill.orderId ?? '') ?? 'no order'}`,
    ]);
  const recorded: Figures = theirs
    .flatMap((records) => records.fills)
    .map((fill) => [
      fill.id,
      `${describeFill(fill, decimal(fill.price), plain(fill.size), plain(fill.fee))} for ${fill.orderId}`,
    ]);
  yield* differences('fill', ours, recorded);
}

function* holdingsAgree({ theirs, positions, balances, adjustments }: Books): Iterable<string> {
  yield* differences(
    'position',
    positions.map(({ marketId, outcome, size }) => [`${marketId} ${outcome}`, text(size)]),
    theirs
      .flatMap((records) => records.positions)
      .map(({ marketId, outcome, size }) => [`${marketId} ${outcome}`, plain(size)]),
  );
  yield* differences(
    'cash at',
    theirs.map(({ venue }) => [
      venue,
      text(balances.find(({ account }) => account === accounts.cash(venue))?.amount ?? 0),
    ]),
    theirs.map(({ venue, cash }) => [venue, plain(cash)]),
  );
  // Nobody moves money during the run, so such an entry would hide a difference.
  for (const action of adjustments)
    if (action === 'ledger.transfer' || action === 'ledger.correct')
      yield `the ledger was made to agree by ${action}`;
}

const checks = [
  placedOnce,
  ordersAgree,
  ordersWereAllowed,
  answersStand,
  fillsAgree,
  holdingsAgree,
  basketsAreSound,
];

/** Everything that is wrong, one sentence each. Amounts must be equal to the millionth. */
export function audit(books: Books, witness: Witness): string[] {
  return checks.flatMap((check) => [...check(books, witness)]);
}
