import { z } from 'zod';
import { decimalText, UNIT } from '../../common/decimal.ts';
import { walletTypes } from '../chain/addresses.ts';
import { inspectOrder, type SignedOrder } from '../chain/signatures.ts';
import { walletOf } from '../chain/wallets.ts';
import { badRequest, ClobError } from '../errors.ts';
import type { ApiKey, Market, Order, OrderType, Venue, Wallet } from '../state.ts';
import { isImmediate, readAmounts } from './amounts.ts';
import { requireFunds } from './funds.ts';
import { findToken } from './markets.ts';
import { planOrder } from './matching.ts';

const EXPIRY_AHEAD_MS_MIN = 180_000;

const hex = (bytes: number): z.ZodString =>
  z
    .string()
    .regex(new RegExp(`^0x[0-9a-fA-F]{${bytes * 2}}$`))
    .toLowerCase();
const digits = z.string().regex(/^\d{1,20}$/);

const Placement = z.object({
  order: z.object({
    salt: z.int().min(0),
    maker: hex(20),
    signer: hex(20),
    tokenId: z.string().regex(/^\d{1,78}$/),
    makerAmount: digits.transform(BigInt),
    takerAmount: digits.transform(BigInt),
    side: z.enum(['BUY', 'SELL']),
    signatureType: z.literal([0, 1, 2, 3]),
    timestamp: digits,
    expiration: digits.default('0').transform(Number),
    metadata: hex(32),
    builder: hex(32),
    signature: z.string().max(1_000),
  }),
  owner: z.string(),
  orderType: z.enum(['GTC', 'GTD', 'FOK', 'FAK']).default('GTC'),
  postOnly: z.boolean().default(false),
});
const RetiredPlacement = z.object({ order: z.object({ nonce: z.string(), feeRateBps: z.string() }) });

/** Judges one entry of a request, and stores it as an order that has not yet met the book. */
export function admitOrder(venue: Venue, key: ApiKey, entry: unknown): { market: Market; order: Order } {
  const { state, conditions } = venue;
  if (conditions.serviceVersion !== 2 || RetiredPlacement.safeParse(entry).success) {
    throw badRequest('order_version_mismatch');
  }
  const { data } = Placement.safeParse(entry);
  if (!data) throw badRequest('Invalid order payload');
  const { order: signed, orderType: type, postOnly } = data;
  if (!postOnly) requireTakingAllowed(venue);
  if (data.owner !== key.apiKey) throw badRequest('the order owner has to be the owner of the API KEY');
  const token = findToken(state, signed.tokenId);
  if (!token) throw badRequest(`the orderbook ${signed.tokenId} does not exist`);
  const { market, outcome } = token;

  const wallet = walletBehind(venue, key, signed);
  const { id, key: signedBy } = inspectOrder(signed, market);
  if (signedBy !== key.signer) throw badRequest('invalid signature');
  if (state.orders[id]) throw badRequest(`order ${id} is invalid. Duplicated.`);
  if (market.result) throw badRequest(`the orderbook ${signed.tokenId} does not exist`);
  if (!market.accepting) throw badRequest('the market is not yet ready to process new orders');
  if (conditions.closedOnly && signed.side === 'BUY') {
    throw badRequest(`'${signed.maker}' address in closed only mode`);
  }
  if (postOnly && isImmediate(type))
    throw badRequest('invalid post-only order: only GTC and GTD are allowed');
  requireExpiration(venue, type, signed.expiration);

  const order: Order = {
    orderId: id,
    walletId: wallet.id,
    apiKey: key.apiKey,
    address: signed.maker,
    outcome,
    side: signed.side,
    conditionId: market.conditionId,
    type,
    ...readAmounts(id, signed, type, market.tick),
    expirationSeconds: signed.expiration,
    createdAtMs: venue.nowMs(),
    fills: [],
    status: 'LIVE',
  };
  const isTaking = isImmediate(type) || planOrder(market, order).length > 0;
  if (isTaking && postOnly) throw badRequest('invalid post-only order: order crosses book');
  if (isTaking && order.side === 'BUY' && order.cash < UNIT) {
    throw badRequest(`invalid amount for a marketable BUY order ($${decimalText(order.cash)}), min size: 1`);
  }
  requireFunds(state, market, order, isTaking);
  if (isTaking && market.delaySeconds > 0) order.status = 'DELAYED';
  state.orders[id] = order;
  return { market, order };
}

function requireTakingAllowed(venue: Venue): void {
  const seconds = Math.ceil((venue.conditions.postOnlyUntilMs - venue.nowMs()) / 1_000);
  if (seconds <= 0) return;
  throw new ClobError(
    503,
    'post-only mode: only post-only orders and cancels are allowed',
    { code: 'post_only_mode', retry_after_seconds: seconds },
    { 'Retry-After': String(seconds) },
  );
}

function walletBehind({ state, conditions }: Venue, key: ApiKey, signed: SignedOrder): Wallet {
  const type = walletTypes[signed.signatureType]!;
  if (type === 'eoa' && !conditions.eoaAllowed) {
    throw badRequest('maker address not allowed, please use the deposit wallet flow');
  }
  const wallet = walletOf(state, key.signer, type);
  const isOwnMaker = wallet.addresses.includes(signed.maker);
  const isOwnSigner =
    type === 'deposit' ? isOwnMaker && signed.signer === signed.maker : signed.signer === key.signer;
  if (!isOwnSigner) throw badRequest('the order signer address has to be the address of the API KEY');
  if (!isOwnMaker) throw badRequest('invalid signature');
  return wallet;
}

function requireExpiration(venue: Venue, type: OrderType, seconds: number): void {
  // Compared in whole seconds, as the field is.
  const earliest = Math.floor((venue.nowMs() + EXPIRY_AHEAD_MS_MIN) / 1_000);
  if (type === 'GTD' ? seconds < earliest : seconds !== 0) throw badRequest('invalid expiration');
}
