import { concat, getCreate2Address, keccak256, zeroPadValue } from 'ethers';

/** In the order of their `signatureType`. */
export const walletTypes = ['eoa', 'proxy', 'safe', 'deposit'] as const;
export type WalletType = (typeof walletTypes)[number];

export const spenders = {
  exchange: '0xE111180000d2663C0091e4f400237545B87B996B',
  negRiskExchange: '0xe2222d279d744050d28e00520010520000310F59',
  exchangeV3: '0xe3333700cA9d93003F00f0F71f8515005F6c00Aa',
  negRiskAdapter: '0xd91E80cF2E7be2e162c6513ceD06f1dD0dA35296',
} as const;

export interface MarketKind {
  readonly version: 'v1' | 'v2';
  readonly negRisk: boolean;
}

export function exchangeOf({ version, negRisk }: MarketKind): string {
  if (version === 'v2') return spenders.exchangeV3;
  return negRisk ? spenders.negRiskExchange : spenders.exchange;
}

/** The contracts that a trade in such a market needs approved. */
export function spendersOf(kind: MarketKind): string[] {
  return [exchangeOf(kind), ...(kind.version === 'v1' && kind.negRisk ? [spenders.negRiskAdapter] : [])];
}

const PROXY_FACTORY = '0xaB45c5A4B0c941a2F231C04C3f49182e1A254052';
const SAFE_FACTORY = '0xaacFeEa03eb1561C4e67d661e40682Bd20E3541b';
const DEPOSIT_FACTORY = '0x00000000000Fb5C9ADea0298D729A0CB3823Cc07';

const PROXY_CODE_HASH = '0xd21df8dc65880a8606f09fe0ce3df9b8869287ab0b058be05aa9e8af6330a00b';
const SAFE_CODE_HASH = '0x2bce2127ff07fb632d16c8347c4ebf501f4841168bed00d9e6ef715ddb6fcecf';

/** The creation code of a Deposit Wallet, less its 64 bytes of arguments: today's kind, then the earlier. */
const depositCodes = [
  [
    '0x6100923d8160233d39737A18EDfe055488A3128f01F563e5B479D92ffc3a',
    '0x60195155f3363d3d373d3d363d602036600436635c60da',
    '0x1b60e01b36527fa3f0ad74e5423aebfd80d3ef4346578335a9a72aeaee59ff6c',
    '0xb3582b35133d50545afa5036515af43d6000803e604d573d6000fd5b3d6000f3',
  ],
  [
    '0x61007d3d8160233d397358CA52ebe0DadfdF531Cde7062e76746de4Db1eB6009',
    '0x5155f3363d3d373d3d363d7f360894a13ba1a3210667c828492db98dca3e2076',
    '0xcc3735a920a3ca505d382bbc545af43d6000803e6038573d6000fd5b3d6000f3',
  ],
];

/** Where a key's wallet of this type can be, in lower case. */
export function walletAddresses(signer: string, type: WalletType): string[] {
  const padded = zeroPadValue(signer, 32);
  const deployed = (factory: string, salted: string, codeHash: string): string =>
    getCreate2Address(factory, keccak256(salted), codeHash).toLowerCase();
  if (type === 'eoa') return [signer.toLowerCase()];
  if (type === 'proxy') return [deployed(PROXY_FACTORY, signer, PROXY_CODE_HASH)];
  if (type === 'safe') return [deployed(SAFE_FACTORY, padded, SAFE_CODE_HASH)];
  const args = concat([zeroPadValue(DEPOSIT_FACTORY, 32), padded]);
  return depositCodes.map((code) => deployed(DEPOSIT_FACTORY, args, keccak256(concat([...code, args]))));
}
