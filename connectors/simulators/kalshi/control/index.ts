import type { SimulatorControl } from '../../common/control.ts';
import { decimal, UNIT } from '../../common/decimal.ts';
import type { Faults } from '../../common/faults.ts';
import { fund } from '../exchange/cash.ts';
import type { FeeTerms } from '../exchange/fees.ts';
import type { GridName } from '../exchange/grids.ts';
import { setStatus, settle } from '../exchange/listings.ts';
import { cancelWhere, expireOrders } from '../exchange/orders.ts';
import type { Listing, Pause, Scope, Tier } from '../exchange/state.ts';
import { type Credentials, keyFor, newCredentials, newUser } from '../exchange/users.ts';
import type { Api } from '../rest/api.ts';
import { accountOf, misstate, recordsOf, tradeByHand } from './accounts.ts';
import { marketsOf, setBook } from './markets.ts';

export interface KeyTerms {
  /** Default `ed25519`. */
  readonly algorithm?: 'rsa' | 'ed25519';
  /** Default `read` and `write`. */
  readonly scopes?: readonly Scope[];
  /** Locks the key to it. */
  readonly subaccount?: number;
  /** Opens a separate account with the usual $5,000. Otherwise the key is the default account's. */
  readonly newAccount?: boolean;
}

export interface KalshiControl extends SimulatorControl {
  addKey(terms?: KeyTerms): Credentials;
  /** `transfer`, for a shard or subaccount of your choice. */
  fund(amount: string, purse: { shard?: number; subaccount?: number }, account?: string): void;
  setTier(tier: Tier, account?: string): void;
  /** After it, Sports and Elections refuse new risk. Undefined means never attested. */
  setRegionExpiry(atMs: number | undefined, account?: string): void;
  setPause(pause: Pause): void;
  setStatus(marketId: string, status: 'active' | 'inactive' | 'closed'): void;
  setGrid(marketId: string, grid: GridName): void;
  /** Overrides the series' fees for the market's whole event. */
  setEventFees(marketId: string, type: FeeTerms['type'], multiplier: string): void;
  /** Moves everything that closed before `atMs` to the `/historical` routes. */
  setCutoff(atMs: number): void;
  /** Puts the clock that judges signatures this far ahead. */
  setClockSkew(aheadMs: number): void;
  /** Cuts every page short, so that a few rows exercise a client's paging. */
  setPageRowsMax(rows: number): void;
}

export function controlOf(api: Api, faults: Faults, dropSockets: () => void): KalshiControl {
  const { exchange } = api;
  const { state } = exchange;
  const listingOf = (marketId: string): Listing => exchange.listing(marketId.replace(/^kalshi:/, ''));
  const saving =
    <Inputs extends unknown[], Result>(act: (...inputs: Inputs) => Result) =>
    (...inputs: Inputs): Result =>
      exchange.change(() => {
        expireOrders(exchange);
        const result = act(...inputs);
        exchange.needsSaving();
        return result;
      });
  const fundPurse: KalshiControl['fund'] = saving((amount, purse, keyId) => {
    const { user, subaccount } = accountOf(exchange, keyId);
    fund(
      exchange,
      user,
      { subaccount: purse.subaccount ?? subaccount, shard: purse.shard ?? 0 },
      decimal(amount),
    );
  });
  return {
    markets: () => marketsOf(exchange),
    setBook: saving((marketId, book) => setBook(exchange, listingOf(marketId), book)),
    settle: saving((marketId, text) => {
      const payout = decimal(text);
      if (payout < 0n || payout > UNIT) throw new RangeError(`A payout is from 0 to 1, not ${text}.`);
      settle(exchange, listingOf(marketId), payout, Date.now());
    }),
    setFaults: (rates) => faults.set(rates),
    failNext: (fault, target) => faults.failNext(fault, target),
    dropSockets,
    transfer: (amount, keyId) => fundPurse(amount, {}, keyId),
    tradeByHand: saving((trade, keyId) =>
      tradeByHand(exchange, accountOf(exchange, keyId), listingOf(trade.marketId), trade),
    ),
    misstatePosition: saving((marketId, outcome, size, keyId) =>
      misstate(exchange, accountOf(exchange, keyId), listingOf(marketId), outcome, size),
    ),
    records: (keyId) => recordsOf(accountOf(exchange, keyId)),

    addKey: saving(
      ({ algorithm = 'ed25519', scopes = ['read', 'write'], subaccount, newAccount }: KeyTerms = {}) => {
        const credentials = newCredentials(algorithm);
        const user = newAccount ? newUser() : accountOf(exchange).user;
        if (newAccount) state.users.push(user);
        state.keys.push(keyFor(credentials, { userId: user.id, scopes, subaccount }));
        return credentials;
      },
    ),
    fund: fundPurse,
    setTier: saving((tier, keyId) => exchange.update(accountOf(exchange, keyId).user, { tier })),
    setRegionExpiry: saving((regionExpiresAtMs, keyId) =>
      exchange.update(accountOf(exchange, keyId).user, { regionExpiresAtMs }),
    ),
    setPause: saving((pause) => {
      state.pause = pause;
      if (pause !== 'none') cancelWhere(exchange, ({ cancelOnPause }) => cancelOnPause);
    }),
    setStatus: saving((marketId, status) => setStatus(exchange, listingOf(marketId), status)),
    setGrid: saving((marketId, grid) => {
      const listing = listingOf(marketId);
      listing.grid = grid;
      exchange.announce({ kind: 'lifecycle', listing, milestone: 'price_level_structure_updated' });
    }),
    setEventFees: saving((marketId, type, multiplier) => {
      const listing = listingOf(marketId);
      for (const sibling of state.listings.filter(
        ({ script }) => script.eventKey === listing.script.eventKey,
      )) {
        sibling.eventFees = { type, multiplier: decimal(multiplier) };
      }
      exchange.announce({ kind: 'eventFees', listing });
    }),
    setCutoff: saving((atMs) => void (state.cutoffMs = atMs)),
    setClockSkew: (aheadMs) => void (api.clockSkewMs = aheadMs),
    setPageRowsMax: (rows) => void (api.pageRowsMax = rows),
  };
}
