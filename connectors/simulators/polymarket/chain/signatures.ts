import { concat, recoverAddress, toBeHex, toUtf8Bytes, TypedDataEncoder, ZeroHash } from 'ethers';
import type { TypedDataDomain, TypedDataField } from 'ethers';
import { exchangeOf, walletTypes, type MarketKind } from './addresses.ts';

const CHAIN_ID = 137;
/** `0x` and 65 bytes. */
const SIGNATURE_LENGTH = 132;

function fields(list: string): TypedDataField[] {
  return list.split(',').map((field) => {
    const [type, name] = field.split(' ');
    return { type: type!, name: name! };
  });
}

const ORDER_FIELDS =
  'uint256 salt,address maker,address signer,uint256 tokenId,uint256 makerAmount,uint256 takerAmount,' +
  'uint8 side,uint8 signatureType,uint256 timestamp,bytes32 metadata,bytes32 builder';
const orderTypes = { Order: fields(ORDER_FIELDS) };
const wrappedTypes = {
  TypedDataSign: fields(
    'Order contents,string name,string version,uint256 chainId,address verifyingContract,bytes32 salt',
  ),
  ...orderTypes,
};
const authTypes = { ClobAuth: fields('address address,string timestamp,uint256 nonce,string message') };

export interface SignedOrder {
  readonly salt: number;
  readonly maker: string;
  readonly signer: string;
  readonly tokenId: string;
  readonly makerAmount: bigint;
  readonly takerAmount: bigint;
  readonly side: 'BUY' | 'SELL';
  readonly signatureType: number;
  readonly timestamp: string;
  readonly metadata: string;
  readonly builder: string;
  readonly signature: string;
}

function signerOf(digest: () => string, signature: string): string | undefined {
  // ethers also reads the 64-byte short form, which the contracts do not.
  if (signature.length !== SIGNATURE_LENGTH) return undefined;
  try {
    return recoverAddress(digest(), signature).toLowerCase();
  } catch {
    return undefined;
  }
}

/** The order's id, and the address of the key that signed it for this kind of market. */
export function inspectOrder(order: SignedOrder, kind: MarketKind): { id: string; key: string | undefined } {
  const domain: TypedDataDomain = {
    name: 'Polymarket CTF Exchange',
    version: kind.version === 'v2' ? '3' : '2',
    chainId: CHAIN_ID,
    verifyingContract: exchangeOf(kind),
  };
  const contents = { ...order, side: order.side === 'BUY' ? 0 : 1 };
  const id = TypedDataEncoder.hash(domain, orderTypes, contents);
  if (walletTypes[order.signatureType] !== 'deposit') return { id, key: signerOf(() => id, order.signature) };

  // ERC-7739: the wallet rebuilds what was signed from the tail of the signature.
  const typeText = toUtf8Bytes(`Order(${ORDER_FIELDS})`);
  const tail = concat([
    TypedDataEncoder.hashDomain(domain),
    TypedDataEncoder.hashStruct('Order', orderTypes, contents),
    typeText,
    toBeHex(typeText.length, 2),
  ]);
  if (`0x${order.signature.slice(SIGNATURE_LENGTH).toLowerCase()}` !== tail) return { id, key: undefined };
  const wallet = { name: 'DepositWallet', version: '1', chainId: CHAIN_ID, verifyingContract: order.signer };
  const digest = (): string =>
    TypedDataEncoder.hash(domain, wrappedTypes, { contents, ...wallet, salt: ZeroHash });
  return { id, key: signerOf(digest, order.signature.slice(0, SIGNATURE_LENGTH)) };
}

export interface Attestation {
  readonly address: string;
  readonly timestamp: string;
  readonly nonce: string;
  readonly signature: string;
}

export function isAttested(attestation: Attestation): boolean {
  const domain = { name: 'ClobAuthDomain', version: '1', chainId: CHAIN_ID };
  const message = 'This message attests that I control the given wallet';
  const digest = (): string => TypedDataEncoder.hash(domain, authTypes, { ...attestation, message });
  return signerOf(digest, attestation.signature) === attestation.address.toLowerCase();
}
