import { createL1Headers, createL2Headers, isV2Order } from '@polymarket/clob-client-v2';
import { OrderBuilder, orderToJsonV2, OrderType, Side } from '@polymarket/clob-client-v2';
import type { ApiKeyCreds, TickSize } from '@polymarket/clob-client-v2';
import { concat, toBeHex, toUtf8Bytes, TypedDataEncoder, Wallet, ZeroHash } from 'ethers';
import type { TypedDataDomain, TypedDataField } from 'ethers';
import assert from 'node:assert/strict';
import { formatRate, ONE } from '#base/money/index.ts';
import { CHAIN_ID, exchanges, type Exchange } from './contracts.ts';
import { walletTypes, type PolymarketKey } from './key.ts';
import type { Draft } from './order-draft.ts';

type SignedOrder = Parameters<typeof orderToJsonV2>[0];
type Headers = Record<string, string>;

const fieldsOf = (members: string): TypedDataField[] =>
  members.split(',').map((member) => ({ type: member.split(' ')[0]!, name: member.split(' ')[1]! }));

const ORDER_MEMBERS =
  'uint256 salt,address maker,address signer,uint256 tokenId,uint256 makerAmount,uint256 takerAmount,' +
  'uint8 side,uint8 signatureType,uint256 timestamp,bytes32 metadata,bytes32 builder';
const ORDER_TYPES = { Order: fieldsOf(ORDER_MEMBERS) };
const WRAPPED_TYPES = {
  ...ORDER_TYPES,
  TypedDataSign: fieldsOf(
    'Order contents,string name,string version,uint256 chainId,address verifyingContract,bytes32 salt',
  ),
};

function domainOf(exchange: Exchange): TypedDataDomain {
  const { version, address } = exchanges[exchange];
  return {
    name: 'Polymarket CTF Exchange',
    version: `${version}`,
    chainId: CHAIN_ID,
    verifyingContract: address,
  };
}

const messageOf = (order: SignedOrder): Record<string, unknown> => ({
  ...order,
  side: order.side === Side.BUY ? 0 : 1,
});

const asHeaders = (headers: object): Headers =>
  Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, String(value)]));

/** Everything that needs the private key. It makes no request. */
export class Signer {
  readonly #wallet: Wallet;
  readonly #isDepositWallet: boolean;
  readonly #builder: OrderBuilder;

  constructor({ privateKey, walletType, funder }: PolymarketKey) {
    const wallet = (this.#wallet = new Wallet(privateKey));
    this.#isDepositWallet = walletType === 'deposit';
    // The SDK knows only the method names of ethers 5.
    const signer = {
      getAddress: () => wallet.getAddress(),
      _signTypedData: wallet.signTypedData.bind(wallet),
    };
    this.#builder = new OrderBuilder(signer, CHAIN_ID, walletTypes.indexOf(walletType), funder);
  }

  async keyHeaders(seconds: number, nonce = 0): Promise<Headers> {
    return asHeaders(await createL1Headers(this.#builder.signer, CHAIN_ID, nonce, seconds));
  }

  async requestHeaders(
    credentials: ApiKeyCreds,
    request: { method: string; requestPath: string; body?: string | undefined },
    seconds: number,
  ): Promise<Headers> {
    return asHeaders(await createL2Headers(this.#builder.signer, credentials, request, seconds));
  }

  /** The order's id, and its request body with an empty `owner`, where the API key goes when it is sent. */
  async signOrder(draft: Draft): Promise<{ id: string; body: ReturnType<typeof orderToJsonV2> }> {
    const amounts = { makerAmount: `${draft.makerAmount}`, takerAmount: `${draft.takerAmount}` };
    let order = await this.#build(draft);
    // The SDK works in floating point, and keeps more decimals of an immediate buy than the venue always takes.
    if (order.makerAmount !== amounts.makerAmount || order.takerAmount !== amounts.takerAmount) {
      order = await this.#signAgain({ ...order, ...amounts }, draft.exchange);
    }
    const id = TypedDataEncoder.hash(domainOf(draft.exchange), ORDER_TYPES, messageOf(order));
    return { id, body: orderToJsonV2(order, '', OrderType[draft.orderType], draft.postOnly) };
  }

  async #build(draft: Draft): Promise<SignedOrder> {
    const { exchange, makerAmount, takerAmount, expiration } = draft;
    const side = draft.side === 'buy' ? Side.BUY : Side.SELL;
    const common = { tokenID: draft.tokenId, price: draft.price / ONE, side };
    const options = {
      tickSize: formatRate(draft.tick as number) as TickSize,
      negRisk: exchange === 'negRisk',
    };
    const { version } = exchanges[exchange];
    const size = (side === Side.BUY ? takerAmount : makerAmount) / ONE;
    const order = await (draft.orderType === 'GTD'
      ? this.#builder.buildOrder({ ...common, size, expiration }, options, version)
      : this.#builder.buildMarketOrder({ ...common, amount: makerAmount / ONE }, options, version));
    assert.ok(isV2Order(order), 'the SDK must build the current kind of order');
    return order;
  }

  async #signAgain(order: SignedOrder, exchange: Exchange): Promise<SignedOrder> {
    const [domain, contents] = [domainOf(exchange), messageOf(order)];
    if (!this.#isDepositWallet) {
      return { ...order, signature: await this.#wallet.signTypedData(domain, ORDER_TYPES, contents) };
    }
    // ERC-7739: the wallet contract rebuilds the signed message from what follows the signature.
    const wallet = { name: 'DepositWallet', version: '1', chainId: CHAIN_ID, verifyingContract: order.maker };
    const orderType = toUtf8Bytes(`Order(${ORDER_MEMBERS})`);
    const signature = concat([
      await this.#wallet.signTypedData(domain, WRAPPED_TYPES, { contents, ...wallet, salt: ZeroHash }),
      TypedDataEncoder.hashDomain(domain),
      TypedDataEncoder.hashStruct('Order', ORDER_TYPES, contents),
      orderType,
      toBeHex(orderType.length, 2),
    ]);
    return { ...order, signature };
  }
}
