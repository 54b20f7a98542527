import type { AuditEntry } from '../api/types.ts';
import { cents, exactDollars, signedDollars } from '../format/numbers.ts';
import { labelOf } from '../format/words.ts';

const phrases: Readonly<Record<string, string>> = {
  'agents.create': 'added an agent',
  'agents.pause': 'paused an agent',
  'agents.resume': 'resumed an agent',
  'agents.update': 'changed an agent',
  'agents.wake': 'woke an agent',
  'approvals.approve': 'approved a request',
  'approvals.expire': 'let a request expire',
  'approvals.reject': 'rejected a request',
  'approvals.request': 'asked for approval',
  'approvals.void': 'withdrew a request',
  'baskets.alert': 'alerted that a basket is unhedged',
  'baskets.drop': 'dropped a basket',
  'baskets.judge': 'judged a basket',
  'baskets.postIdea': 'found a basket',
  'baskets.submit': 'proposed a basket',
  'baskets.update': 'moved a basket on',
  'baskets.withdraw': 'withdrew a basket',
  'bets.book': 'booked a bet',
  'bets.bookResult': "booked a bet's result",
  'bets.drop': 'withdrew a request for a bet',
  'bets.record': 'recorded a bet',
  'bets.request': 'asked for a bet to be placed',
  'bets.settle': 'said how a bet ended',
  'companies.create': 'created the company',
  'companies.update': 'changed the company',
  'costs.book': 'booked a cost',
  'desk.goLive': 'opened a live desk',
  'desk.goPaper': 'opened a paper desk',
  'desk.open': 'opened the desk',
  'desk.setExecution': "set whether a strategy's orders take or rest",
  'desk.setPause': 'changed what is paused',
  'desk.setState': "set the desk's state",
  'desk.update': "changed the replay's speed",
  'desk.updateLimits': 'changed the limits',
  'feeds.add': 'added a news feed',
  'feeds.remove': 'removed a news feed',
  'feeds.setSearch': 'set up the news search',
  'fills.book': 'booked a fill',
  'fills.expect': 'noted a provisional fill',
  'fills.void': 'voided a fill',
  'forecasts.post': 'posted a forecast',
  'games.resetMatch': "reset a market's game",
  'games.setMatch': "set a market's game",
  'gate.judge': 'judged a proposal',
  'goals.create': 'set a goal',
  'goals.update': 'changed a goal',
  'ledger.collect': 'booked winnings as cash',
  'ledger.correct': "corrected the ledger to a venue's figure",
  'ledger.round': "booked a venue's rounding",
  'ledger.transfer': 'booked a transfer made at a venue',
  'markets.settle': 'settled a market',
  'members.remove': 'removed a member',
  'members.set': "set a member's level",
  'orders.cancel': 'asked to cancel an order',
  'orders.declareAbsent': 'said that an order is not at its venue',
  'orders.send': 'sent an order',
  'orders.update': 'updated an order',
  'pairs.confirm': 'confirmed a pair',
  'pairs.name': 'named a pair',
  'pairs.propose': 'proposed a pair',
  'pairs.reject': 'rejected a pair',
  'pairs.suspend': 'suspended a pair whose rules changed',
  'pairs.withdraw': 'withdrew a pair whose market ended',
  'proposals.drop': 'dropped a proposal',
  'proposals.submit': 'proposed an order',
  'proposals.withdraw': 'withdrew a proposal',
  'reports.publish': 'published a report',
  'runs.finish': 'ended a run',
  'runs.start': 'started a run',
  'settlements.book': 'booked a settlement',
  'signals.raise': 'raised a signal',
  'series.addPoints': 'added to a series',
  'series.remove': 'removed a series',
  'sportsbooks.readNow': 'asked for fresh odds',
  'sportsbooks.removeKey': 'erased the key for odds',
  'sportsbooks.setKey': 'stored the key for odds',
  'sportsbooks.update': 'changed how odds are read',
  'strategies.add': 'added a strategy',
  'strategies.recalibrate': 'recalibrated the strategies',
  'strategies.remove': 'removed a strategy',
  'strategies.setAside': 'set a strategy aside',
  'strategies.setCapital': "set a strategy's capital",
  'strategies.setWeight': "changed a strategy's weight",
  'tickets.checkOut': 'took a ticket',
  'tickets.comment': 'commented on a ticket',
  'tickets.create': 'opened a ticket',
  'tickets.release': 'released a ticket',
  'tickets.update': 'changed a ticket',
  'venues.acceptFigures': "accepted a venue's figures",
  'venues.agree': 'found that the ledger and a venue agree again',
  'venues.checkKalshiDemo': "ran the checks on Kalshi's demo",
  'venues.disagree': 'found that the ledger and a venue disagree',
  'venues.ignoreMarket': 'left out a market that it cannot follow',
  'venues.removeKey': "erased a venue's key",
  'venues.setKey': "stored a venue's key",
  'venues.update': "changed a venue's settings",
  'wakes.drop': 'ended a chain of wakes',
};

export function phraseOf({ action, data }: AuditEntry): string {
  const { paused, market } = Object.fromEntries(Object.entries(data ?? {}));
  if (action === 'desk.setPause' && typeof paused === 'boolean')
    return `${paused ? 'paused' : 'resumed'} a ${market ? 'market' : 'strategy'}`;
  return phrases[action] ?? action;
}

/** The fields that say most about an entry, most telling first. */
const tellingFields = [
  'title',
  'name',
  'summary',
  'message',
  'state',
  'status',
  'to',
  'reason',
  'body',
  'market',
  'label',
];

const venueIn = (subject: string): string => labelOf(/^venue:(.*)/.exec(subject)?.[1] ?? '');

export function gistOf({ data, subject }: AuditEntry): string {
  // An entry that has been tampered with can hold anything.
  const texts = new Map(
    Object.entries(data ?? {}).filter((field): field is [string, string] => typeof field[1] === 'string'),
  );
  const { side, size, outcome, price, profit, amount, name, execution, market, strategy, reason } =
    Object.fromEntries(texts);
  if (subject === 'desk:pauses') return [market ?? strategy, reason].filter(Boolean).join(': ');
  if (name && texts.has('capital')) return `${name}: ${exactDollars(texts.get('capital')!)}`;
  if (name && execution) return `${name}: ${execution}`;
  if (side && size && outcome && price) return `${side} ${size} ${outcome.toUpperCase()} at ${cents(price)}`;
  if (profit) return `${signedDollars(profit)} after fees`;
  if (amount) return exactDollars(amount);
  return tellingFields.map((field) => texts.get(field)).find(Boolean) ?? venueIn(subject);
}
