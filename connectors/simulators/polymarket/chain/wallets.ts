import { times, UNIT, type Micros } from '../../common/decimal.ts';
import { ofOutcome, outcomes } from '../exchange/outcomes.ts';
import type { Holdings, Market, State, Wallet } from '../state.ts';
import { walletAddresses, type WalletType } from './addresses.ts';

const STARTING_CASH: Micros = 5_000n * UNIT;

/** A wallet comes into being, funded and approved, when it is first asked about. */
export function walletOf(state: State, signer: string, type: WalletType): Wallet {
  const id = `${signer}/${type}`;
  const isFunded = (state.soleWalletTypes[signer] ?? type) === type;
  const holdings = (): Holdings => ({ cash: isFunded ? STARTING_CASH : 0n, tokens: {}, unapproved: [] });
  if (isFunded) state.lastWalletId = id;
  return (state.wallets[id] ??= {
    id,
    signer,
    type,
    addresses: walletAddresses(signer, type),
    chain: holdings(),
    cache: holdings(),
  });
}

export function walletAt(state: State, address: string): Wallet | undefined {
  return Object.values(state.wallets).find(({ addresses }) => addresses.includes(address.toLowerCase()));
}

/** Reads the chain again for cash, or for one token. */
export function refreshCache({ chain, cache }: Wallet, tokenId?: string): void {
  cache.unapproved = chain.unapproved;
  if (tokenId === undefined) cache.cash = chain.cash;
  else cache.tokens[tokenId] = chain.tokens[tokenId] ?? 0n;
}

/** Turns the wallet's shares of a resolved market into cash. False if it held none. */
export function redeem({ chain }: Wallet, { tokens, result }: Market): boolean {
  if (!result) return false;
  const held = outcomes.filter((outcome) => chain.tokens[tokens[outcome]]);
  for (const outcome of held) {
    chain.cash += times(chain.tokens[tokens[outcome]]!, ofOutcome(outcome, result.payout), 'down');
    delete chain.tokens[tokens[outcome]];
  }
  return held.length > 0;
}
