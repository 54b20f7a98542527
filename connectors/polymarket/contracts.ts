export const CHAIN_ID = 137;

/** Each kind of market has its own exchange, and an order signed for another is refused. */
export const exchanges = {
  standard: { version: 2, address: '0xE111180000d2663C0091e4f400237545B87B996B' },
  negRisk: { version: 2, address: '0xe2222d279d744050d28e00520010520000310F59' },
  protocolV2: { version: 3, address: '0xe3333700cA9d93003F00f0F71f8515005F6c00Aa' },
} as const;

export type Exchange = keyof typeof exchanges;

export const NEG_RISK_ADAPTER = '0xd91E80cF2E7be2e162c6513ceD06f1dD0dA35296';
