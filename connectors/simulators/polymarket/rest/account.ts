import { MaxUint256 } from 'ethers';
import type { Reply, Request, Route } from '../../common/routes.ts';
import { secondsOf, tradeViews, wireOrder, type Wire } from '../account-views.ts';
import { spenders, walletTypes } from '../chain/addresses.ts';
import { refreshCache, walletOf } from '../chain/wallets.ts';
import { badRequest } from '../errors.ts';
import { findToken } from '../exchange/markets.ts';
import { isWorking, orderAsOf } from '../exchange/orders.ts';
import { legsOf } from '../exchange/trades.ts';
import type { Venue, Wallet } from '../state.ts';
import { authenticate } from './auth.ts';
import { get, ok, pageOf, readMomentMs, wholeNumber } from './requests.ts';

const END_CURSOR = 'LTE=';

const missingOrderReplies = {
  null: ok(null),
  empty: { status: 200 },
  'not-found': { status: 404, body: { error: 'order not found' } },
} satisfies Record<string, Reply>;

const spendersByAssetType = new Map<string | null, readonly string[]>([
  ['COLLATERAL', Object.values(spenders)],
  ['CONDITIONAL', [spenders.exchange, spenders.negRiskExchange, spenders.negRiskAdapter]],
  ['CONDITIONAL-V2', [spenders.exchangeV3]],
]);

function prefixed({ conditions }: Venue, prefix: string, row: Wire): Wire {
  return conditions.statusPrefixes ? { ...row, status: `${prefix}${String(row.status)}` } : row;
}

function listOf({ conditions }: Venue, { query }: Request, all: readonly Wire[]): Wire {
  const fitting = all.filter((row) =>
    ['id', 'market', 'asset_id'].every((name) => !query.get(name) || query.get(name) === row[name]),
  );
  const { rows, next } = pageOf(fitting, query.get('next_cursor'), conditions.pageSizeMax);
  return { data: rows, next_cursor: next ?? END_CURSOR, limit: conditions.pageSizeMax, count: rows.length };
}

/** The key's working orders, or the one with this id. */
function readOrders(venue: Venue, request: Request, id: string | undefined): Wire[] {
  const { apiKey } = authenticate(venue, request);
  const atMs = readMomentMs(venue, request);
  const showsFinished = id !== undefined && venue.conditions.finishedOrders === 'shown';
  return Object.values(venue.state.orders)
    .filter((order) => order.apiKey === apiKey && (id === undefined || order.orderId === id))
    .flatMap((order) => orderAsOf(order, atMs) ?? [])
    .filter((order) => showsFinished || isWorking(order))
    .map((order) => prefixed(venue, 'ORDER_STATUS_', wireOrder(venue.state, order)));
}

function readTrades(venue: Venue, request: Request): Wire[] {
  const { signer } = authenticate(venue, request);
  const atMs = readMomentMs(venue, request);
  const address = request.query.get('maker_address')?.toLowerCase();
  const after = wholeNumber(request.query, 'after') ?? 0;
  const before = wholeNumber(request.query, 'before') ?? Infinity;
  return venue.state.trades
    .filter(({ matchedAtMs }) => matchedAtMs <= atMs)
    .filter(({ matchedAtMs }) => secondsOf(matchedAtMs) > after && secondsOf(matchedAtMs) < before)
    .filter((trade) => !address || legsOf(trade).some((leg) => leg.address === address))
    .toReversed()
    .flatMap((trade) => tradeViews(venue.state, trade, signer))
    .map((view) => prefixed(venue, 'TRADE_STATUS_', view));
}

function assetOf(
  venue: Venue,
  request: Request,
): { wallet: Wallet; tokenId: string | undefined; spenders: readonly string[] } {
  const { signer } = authenticate(venue, request);
  const assetType = request.query.get('asset_type');
  const assetSpenders = spendersByAssetType.get(assetType);
  if (!assetSpenders) throw badRequest('Invalid asset type');
  const type = walletTypes[wholeNumber(request.query, 'signature_type') ?? 0];
  if (!type) throw badRequest('Invalid signature_type');
  const asset = { wallet: walletOf(venue.state, signer, type), tokenId: undefined, spenders: assetSpenders };
  if (assetType === 'COLLATERAL') return asset;
  const token = findToken(venue.state, request.query.get('token_id'));
  if (token?.market.version !== (assetType === 'CONDITIONAL' ? 'v1' : 'v2'))
    throw badRequest('Invalid token id');
  return { ...asset, tokenId: token.market.tokens[token.outcome] };
}

export function accountRoutes(venue: Venue): Route[] {
  let missingCount = 0;
  const missingOrder = (): Reply => {
    const form = venue.conditions.missingOrder;
    const forms = Object.values(missingOrderReplies);
    return form === 'rotating' ? forms[missingCount++ % forms.length]! : missingOrderReplies[form];
  };
  return [
    {
      method: 'GET',
      path: '/data/order/:id',
      handle(request) {
        const [order] = readOrders(venue, request, request.params.id);
        return order ? ok(order) : missingOrder();
      },
    },
    get('/data/orders', (request) => {
      const { query } = request;
      const orders = readOrders(venue, request, query.get('id') || undefined);
      if (query.get('asset_id') && !query.get('market')) throw badRequest('market is required with asset_id');
      return listOf(venue, request, orders);
    }),
    get('/data/trades', (request) => listOf(venue, request, readTrades(venue, request))),
    get('/balance-allowance', (request) => {
      const asset = assetOf(venue, request);
      const { cash, tokens, unapproved } = asset.wallet.cache;
      const allowance = (spender: string): string =>
        unapproved.includes(spender.toLowerCase()) ? '0' : String(MaxUint256);
      return {
        balance: String(asset.tokenId === undefined ? cash : (tokens[asset.tokenId] ?? 0n)),
        allowances: Object.fromEntries(asset.spenders.map((spender) => [spender, allowance(spender)])),
      };
    }),
    get('/balance-allowance/update', (request) => {
      const { wallet, tokenId } = assetOf(venue, request);
      refreshCache(wallet, tokenId);
    }),
  ];
}
