import { Refusal } from '#base/errors.ts';

/** In the order of the venue's signature types, 0 to 3. */
export const walletTypes = ['eoa', 'proxy', 'safe', 'deposit'] as const;
export type WalletType = (typeof walletTypes)[number];

export interface PolymarketKey {
  /** `0x` and 64 lower-case hex digits. */
  readonly privateKey: string;
  readonly walletType: WalletType;
  /** The address that holds the money. */
  readonly funder: string;
  /** Have the venue cancel every order of this key when the desk falls silent. */
  readonly heartbeat: boolean;
}

type PastedKey = Omit<PolymarketKey, 'funder'> & { readonly funder?: string | undefined };

const CURVE_ORDER = 0xfffffffffffffffffffffffffffffffebaaedce6af48a03bbfd25e8cd0364141n;

const invalid = (message: string): Refusal => new Refusal('invalid_input', message);

function digitsOf(pasted: string): string {
  return pasted
    .replace(/[\s\p{Cf}"'`‘’“”]/gu, '')
    .toLowerCase()
    .replace(/^0x/, '');
}

function readPrivateKey(pasted: string): string {
  const digits = digitsOf(pasted);
  if (/^[\da-f]{40}$/.test(digits)) throw invalid('privateKey: this is an address, not a private key.');
  if (!/^[\da-f]{64}$/.test(digits)) {
    throw invalid(
      'privateKey: give 64 hex digits, with or without 0x. A seed phrase or API secret will not do.',
    );
  }
  const value = BigInt(`0x${digits}`);
  if (value === 0n || value >= CURVE_ORDER) throw invalid('privateKey: no wallet can have this key.');
  return `0x${digits}`;
}

export async function readPolymarketKey(pasted: PastedKey): Promise<PolymarketKey> {
  const { walletType, heartbeat } = pasted;
  if (!walletTypes.includes(walletType)) throw invalid(`walletType: give one of ${walletTypes.join(', ')}.`);
  const privateKey = readPrivateKey(pasted.privateKey);
  const [{ computeAddress }, { walletsOf }] = await Promise.all([import('ethers'), import('./wallets.ts')]);
  const wallets = walletsOf(computeAddress(privateKey));

  const digits = digitsOf(pasted.funder ?? '');
  if (digits && !/^[\da-f]{40}$/.test(digits)) throw invalid('funder: give an address of 40 hex digits.');
  const isGiven = (address: string): boolean => address.toLowerCase() === `0x${digits}`;
  const funder = digits ? wallets[walletType].find(isGiven) : wallets[walletType][0];
  if (funder) return { privateKey, walletType, funder, heartbeat };

  const trueType = walletTypes.find((type) => wallets[type].some(isGiven));
  if (trueType)
    throw invalid(`walletType: the funder is this key's ${trueType} wallet, so choose ${trueType}.`);
  throw invalid(
    `funder: this address does not belong to the key, whose ${walletType} wallet is ${wallets[walletType].join(' or ')}.`,
  );
}
