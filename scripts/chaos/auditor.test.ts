import { expect, test } from 'vitest';
import { accounts } from '#risk/index.ts';
import { audit } from './auditor.ts';
import { basketsAreSound } from './basket-auditor.ts';

/** One approved sale of 10 YES at 0.40, which Kalshi records as a purchase of NO at 0.60. */
function soundRun(): any {
  const terms = { market: 'kalshi:A', outcome: 'yes', side: 'sell', price: 400_000, size: 10e6, type: 'ioc' };
  const marketId = terms.market;
  const bought = { outcome: 'no', side: 'buy', price: '0.60', size: '10', fee: '0.17' };
  const verdicts = ['awaiting_approval', 'accepted'].map((status) => ({ status, limitsVersion: 1 }));
  return {
    theirs: [
      {
        venue: 'kalshi',
        cash: '99.50',
        positions: [{ marketId, outcome: 'yes', size: '5' }],
        orders: [{ id: 'v', clientId: 'o', marketId, status: 'filled', filled: '10' }],
        fills: [{ id: 'f', orderId: 'v', marketId, ...bought }],
      },
    ],
    orders: [{ id: 'o', proposalId: 'p', venueOrderId: 'v', status: 'filled', filled: 10e6, ...terms }],
    proposals: [{ id: 'p', clientId: 'c', status: 'accepted', orderId: 'o', verdicts, ...terms }],
    approvals: [{ id: 'a', subjectId: 'p', status: 'approved', decidedBy: { kind: 'person' } }],
    limits: [{ version: 1, limits: { approvalPerEvent: 0 } }],
    fills: [{ key: 'f', orderId: 'o', status: 'confirmed', fee: 170_000, ...terms }],
    positions: [{ marketId, outcome: 'yes', size: 5e6 }],
    balances: [{ account: accounts.cash('kalshi'), amount: 99.5e6 }],
    baskets: [],
    alerted: [],
    adjustments: ['ledger.round'],
    sentTwice: [],
    answers: new Map([['c', { id: 'p', status: 'awaiting_approval' }]]),
    decisions: new Map([['a', 'approve']]),
  };
}

test('books that agree give no finding', () => {
  expect(audit(soundRun(), soundRun())).toEqual([]);
});

test.each<[string, (run: any) => unknown]>([
  ['o was placed twice', ({ theirs: [{ orders }] }) => orders.push({ ...orders[0], id: 'w' })],
  ['o left Vigil twice', (run) => run.sentTwice.push('o')],
  ['p has two orders', ({ orders }) => orders.push({ ...orders[0], id: 'q' })],
  ['is no order of ours', ({ orders }) => orders.pop()],
  ['was left unknown', ({ orders }) => (orders[0].status = 'unknown')],
  ['still rests at the venue', ({ theirs }) => (theirs[0].orders[0].status = 'open')],
  ['is rejected, but the venue filled it', ({ orders }) => (orders[0].status = 'rejected')],
  ['went to kalshi:B', ({ theirs }) => (theirs[0].orders[0].marketId = 'kalshi:B')],
  ['has filled 9.999999', ({ orders }) => orders[0].filled--],
  ['has no verdict', ({ proposals }) => proposals[0].verdicts.pop()],
  ['is not what was judged', ({ orders }) => orders[0].price++],
  ["lacks a person's approval", ({ decisions }) => decisions.set('a', 'reject')],
  ["lacks a person's approval", ({ approvals }) => (approvals[0].decidedBy.kind = 'agent')],
  ["lacks a person's approval", (run) => run.approvals.pop() && run.proposals[0].verdicts.shift()],
  ['c has two proposals', ({ proposals }) => proposals.push({ ...proposals[0], id: 'q' })],
  ['was left queued', ({ proposals }) => (proposals[0].status = 'queued')],
  ['c was answered denied', ({ answers }) => (answers.get('c').status = 'denied')],
  ['fill f: ours is missing', ({ fills }) => fills.pop()],
  ['fill f is booked twice', ({ fills }) => fills.push(fills[0])],
  ['fee of 0.170001', ({ fills }) => fills[0].fee++],
  ['for no order', ({ fills }) => (fills[0].orderId = null)],
  ['was left provisional', ({ fills }) => (fills[0].status = 'provisional')],
  ['position kalshi:A yes: ours is 5.000001', ({ positions }) => positions[0].size++],
  ['cash at kalshi: ours is 99.500001', ({ balances }) => balances[0].amount++],
  ['made to agree', ({ adjustments }) => adjustments.push('ledger.transfer')],
])('it finds "%s"', (finding, spoil) => {
  const run = soundRun();
  spoil(run);
  expect(audit(run, run).join('\n')).toContain(finding);
});

/** It bought 30 of one leg at 0.40, sold 10 back at 0.35, and stopped with 20 unhedged. */
function stoppedBasket(): any {
  const leg = { market: 'kalshi:A', outcome: 'yes', price: 400_000 };
  const order = { ...leg, basketId: 'b' };
  return {
    baskets: [
      {
        ...{ id: 'b', status: 'stopped', size: 30e6, unwindLossMax: 600_000, alert: 'Unhedged: kalshi:A' },
        legs: [leg, { market: 'polymarket:B', outcome: 'no' }],
      },
    ],
    orders: [
      { ...order, id: '1', venueOrderId: 'v', side: 'buy', size: 30e6, filled: 30e6 },
      { ...order, id: '2', venueOrderId: 'w', side: 'sell', size: 10e6, filled: 10e6 },
    ],
    theirs: [
      {
        fills: [
          { orderId: 'v', outcome: 'yes', price: '0.40', size: '30', fee: '0.15' },
          { orderId: 'w', outcome: 'no', price: '0.65', size: '10', fee: '0.05' },
        ],
      },
    ],
    alerted: ['basket:b'],
  };
}

test.each<[string, (run: any) => unknown]>([
  ['was left working', ({ baskets }) => (baskets[0].status = 'working')],
  ['is complete and unhedged', ({ baskets }) => (baskets[0].status = 'complete')],
  ['nobody was told', ({ alerted }) => alerted.pop()],
  ['lost 0.6 unwinding', ({ baskets }) => baskets[0].unwindLossMax--],
  ['went beyond the terms', ({ orders }) => orders[0].price++],
  ['went beyond the terms', ({ baskets }) => baskets[0].size--],
])('of a basket it finds "%s"', (finding, spoil) => {
  const run = stoppedBasket();
  expect([...basketsAreSound(run)]).toEqual([]);
  spoil(run);
  expect([...basketsAreSound(run)].join('\n')).toContain(finding);
});
