import type { Cash } from '#base/money/index.ts';
import type { Market } from '#markets/market.ts';
import { accounts, balanced, type Posting } from './portfolio/postings.ts';

export const betAccounts = {
  /** What sportsbooks have paid, less what was staked there. Their balances are a person's, and unknown to the desk. */
  sportsbooks: 'sportsbooks',
  /** An open bet, at its stake. */
  stake: (betId: string): string => `bet:${betId}`,
} as const;

export interface Bet {
  readonly id: string;
  readonly market: Market;
  readonly stake: Cash;
}

/** Adds to the worst-case loss of a market's event and of the desk, or takes from it when negative. */
export type AddLoss = (market: Market, loss: Cash) => void;

/**
 * Bets that people have placed at sportsbooks. One cannot be sold, so it is worth its stake until it settles.
 * It offsets nothing, because a sportsbook can void or grade it unlike the market.
 */
export class Bets {
  readonly #addLoss: AddLoss;
  /** By market, then by id. */
  readonly #open = new Map<string, Map<string, Bet>>();
  #profit: Cash = 0;

  constructor(addLoss: AddLoss) {
    this.#addLoss = addLoss;
  }

  /** Of those that have settled. It is all that bets add to equity. */
  get profit(): Cash {
    return this.#profit;
  }

  marketIds(): string[] {
    return [...this.#open.keys()];
  }

  openIn(marketId: string): Bet[] {
    return [...(this.#open.get(marketId)?.values() ?? [])];
  }

  restore(open: readonly Bet[], profit: Cash): void {
    for (const bet of open) this.place(bet);
    this.#profit = profit;
  }

  place(bet: Bet): Posting[] {
    const inMarket = this.#open.get(bet.market.id) ?? new Map<string, Bet>();
    if (inMarket.has(bet.id)) throw new Error(`Bet ${bet.id} was already placed`);
    this.#open.set(bet.market.id, inMarket.set(bet.id, bet));
    this.#addLoss(bet.market, bet.stake);
    return balanced([
      { account: betAccounts.stake(bet.id), amount: bet.stake },
      { account: betAccounts.sportsbooks, amount: -bet.stake },
    ]);
  }

  /** `payout` is all that came back, the stake included. */
  settle(marketId: string, betId: string, payout: Cash): Posting[] {
    const { stake } = this.#remove(marketId, betId);
    this.#profit += payout - stake;
    return balanced([
      { account: betAccounts.sportsbooks, amount: payout },
      { account: betAccounts.stake(betId), amount: -stake },
      { account: accounts.realised, amount: stake - payout },
    ]);
  }

  /** For a settled bet that turns out to have paid this much more, or less when negative. */
  correct(amount: Cash): Posting[] {
    this.#profit += amount;
    return balanced([
      { account: betAccounts.sportsbooks, amount },
      { account: accounts.realised, amount: -amount },
    ]);
  }

  /** A market's bets move with it to another event. */
  follow(market: Market): void {
    if (!this.#open.has(market.id)) return;
    for (const bet of this.openIn(market.id)) {
      if (bet.market !== market) this.place({ ...this.#remove(market.id, bet.id), market });
    }
  }

  #remove(marketId: string, betId: string): Bet {
    const inMarket = this.#open.get(marketId);
    const bet = inMarket?.get(betId);
    if (!inMarket || !bet) throw new Error(`Bet ${betId} is not open`);
    inMarket.delete(betId);
    if (inMarket.size === 0) this.#open.delete(marketId);
    this.#addLoss(bet.market, -bet.stake);
    return bet;
  }
}
