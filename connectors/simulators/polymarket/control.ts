import { depthOf, type Level } from '../common/book.ts';
import type { ControlLevel, ControlMarket, Outcome, SimulatorControl } from '../common/control.ts';
import { decimal, decimalText, UNIT } from '../common/decimal.ts';
import { spenders, type WalletType } from './chain/addresses.ts';
import { redeem, refreshCache, walletAt, walletOf } from './chain/wallets.ts';
import type { Conditions } from './conditions.ts';
import { meetDeadlines } from './exchange/deadlines.ts';
import { quote, resolve } from './exchange/stage.ts';
import { tradeByHand } from './hand-trade.ts';
import { marketIdOf, recordsOf } from './records.ts';
import type { Market, Venue, Wallet } from './state.ts';

const POST_ONLY_MS = 120_000;

export interface PolymarketMarket extends ControlMarket {
  readonly conditionId: string;
  readonly slug: string;
  readonly tokens: Readonly<Record<Outcome, string>>;
  readonly version: 'v1' | 'v2';
  readonly negRisk: boolean;
  readonly tick: string;
  readonly feeRate: string;
  readonly delaySeconds: number;
}

export interface MarketChanges {
  readonly tick?: '0.1' | '0.01' | '0.005' | '0.0025' | '0.001' | '0.0001';
  readonly feeRate?: string;
  /** How long an order that would take is held. May be a fraction. */
  readonly delaySeconds?: number;
  readonly accepting?: boolean;
}

export interface PolymarketControl extends SimulatorControl {
  markets(): PolymarketMarket[];
  setMarket(marketId: string, changes: MarketChanges): void;
  setConditions(changes: Partial<Conditions>): void;
  /** Orders and cancels get 425 for `downMs`, and then only post-only orders pass for `postOnlyMs`. */
  restartEngine(downMs: number, postOnlyMs?: number): void;
  /** Gives a key's address one wallet, whose address is returned. Its other types then hold nothing. */
  openWallet(signer: string, type: WalletType, cash?: string): string;
  /** Approves every spender but these. The cache shows it once it is updated. */
  withholdApprovals(names: readonly (keyof typeof spenders)[], account?: string): void;
  /** Turns the shares of every resolved market into cash. */
  redeem(account?: string): void;
}

function describe(market: Market): PolymarketMarket {
  const { conditionId, script, tokens, version, negRisk, delaySeconds } = market;
  const { bids, asks } = depthOf(market.book);
  const level = ([price, size]: Level): ControlLevel => ({
    price: decimalText(price),
    size: decimalText(size),
  });
  const unsettled = market.accepting ? 'open' : 'paused';
  return {
    marketId: marketIdOf(market),
    title: script.question,
    status: market.result ? 'settled' : unsettled,
    book: { bids: bids.map(level), asks: asks.map(level) },
    conditionId,
    slug: script.key.toLowerCase(),
    tokens,
    version,
    negRisk,
    tick: decimalText(market.tick),
    feeRate: decimalText(market.feeRate),
    delaySeconds,
  };
}

function readLevel({ price, size }: ControlLevel): Level {
  const level = [decimal(price), decimal(size)] as const;
  if (level[0] > 0n && level[0] < UNIT && level[1] > 0n) return level;
  throw new RangeError(`A level needs a price between 0 and 1 and a size above 0, not ${size} at ${price}.`);
}

export function controlOf(venue: Venue, host: { save(): void; dropSockets(): void }): PolymarketControl {
  const { state, conditions, faults } = venue;
  const marketOf = (marketId: string): Market => {
    const market = Object.values(state.markets).find((each) => marketIdOf(each) === marketId);
    if (!market) throw new RangeError(`The simulator has no market ${marketId}.`);
    return market;
  };
  const unsettledMarket = (marketId: string): Market => {
    if (marketOf(marketId).result) throw new RangeError(`${marketId} has settled.`);
    return marketOf(marketId);
  };
  const wallet = (account: string | undefined): Wallet => {
    const found = account === undefined ? state.wallets[state.lastWalletId ?? ''] : walletAt(state, account);
    if (found) return found;
    throw new RangeError(`The simulator has seen no wallet${account ? ` ${account}` : ''}. Call openWallet.`);
  };
  const saving =
    <Args extends unknown[], Result>(act: (...args: Args) => Result) =>
    (...args: Args): Result => {
      const result = act(...args);
      host.save();
      return result;
    };

  return {
    markets: () => Object.values(state.markets).map(describe),
    records: (account) => recordsOf(state, wallet(account)),
    setFaults: (rates) => faults.set(rates),
    failNext: (fault, target) => faults.failNext(fault, target),
    dropSockets: () => host.dropSockets(),
    setConditions: saving((changes) => {
      Object.assign(conditions, changes);
      meetDeadlines(venue);
    }),
    restartEngine(downMs, postOnlyMs = POST_ONLY_MS): void {
      conditions.restartingUntilMs = venue.nowMs() + downMs;
      conditions.postOnlyUntilMs = conditions.restartingUntilMs + postOnlyMs;
    },
    setBook: saving((marketId, { bids, asks }) =>
      quote(venue, unsettledMarket(marketId), { bids: bids.map(readLevel), asks: asks.map(readLevel) }),
    ),
    setMarket: saving((marketId, { tick, feeRate, delaySeconds, accepting }) => {
      const market = unsettledMarket(marketId);
      const oldTick = market.tick;
      if (tick !== undefined) market.tick = decimal(tick);
      if (feeRate !== undefined) market.feeRate = decimal(feeRate);
      market.delaySeconds = delaySeconds ?? market.delaySeconds;
      market.accepting = accepting ?? market.accepting;
      if (market.tick !== oldTick) venue.events.emit('tick', market, oldTick);
    }),
    settle: saving((marketId, text) => {
      const payout = decimal(text);
      if (payout < 0n || payout > UNIT) throw new RangeError(`A payout is from 0 to 1, not ${text}.`);
      resolve(venue, unsettledMarket(marketId), payout);
    }),
    openWallet: saving((signer, type, cash) => {
      state.soleWalletTypes[signer.toLowerCase()] = type;
      const opened = walletOf(state, signer.toLowerCase(), type);
      if (cash !== undefined) opened.chain.cash = decimal(cash);
      refreshCache(opened);
      return opened.addresses[0]!;
    }),
    withholdApprovals: saving((names, account) => {
      wallet(account).chain.unapproved = names.map((name) => spenders[name].toLowerCase());
    }),
    transfer: saving((amount, account) => {
      const { chain } = wallet(account);
      if (chain.cash + decimal(amount) < 0n)
        throw new RangeError(`The wallet holds only ${decimalText(chain.cash)}.`);
      chain.cash += decimal(amount);
    }),
    tradeByHand: saving((trade, account) =>
      tradeByHand(venue, wallet(account), unsettledMarket(trade.marketId), trade),
    ),
    misstatePosition: saving((marketId, outcome, size, account) => {
      wallet(account).chain.tokens[marketOf(marketId).tokens[outcome]] = decimal(size);
    }),
    redeem: saving((account) => {
      for (const market of Object.values(state.markets)) redeem(wallet(account), market);
    }),
  };
}
