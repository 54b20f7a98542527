import { PENNY, roundTo, total, UNIT } from '../../common/decimal.ts';
import { quoteAt } from '../../common/moving-markets.ts';
import type { Request, Route } from '../../common/routes.ts';
import { secondsOf, type Wire } from '../account-views.ts';
import { jsonNumber, worthOf } from '../book-views.ts';
import { walletAt } from '../chain/wallets.ts';
import { badRequest, ClobError } from '../errors.ts';
import { findMarket, findToken, type Token } from '../exchange/markets.ts';
import { ofOutcome, outcomeLabels, outcomes } from '../exchange/outcomes.ts';
import { changeOf, legsOf } from '../exchange/trades.ts';
import type { Leg, Venue, Wallet } from '../state.ts';
import { get, pageOf, readMomentMs, wholeNumber } from './requests.ts';

const DAY_SECONDS = 86_400;
const RANGE_SECONDS_MAX = 15 * DAY_SECONDS;
const POINTS_PER_PAGE = 2_000;
const intervalSeconds = new Map([
  ['1h', 3_600],
  ['6h', 21_600],
  ['1d', DAY_SECONDS],
  ['1w', 7 * DAY_SECONDS],
  ['1m', 30 * DAY_SECONDS],
  ['max', Infinity],
]);

/** Smaller holdings are left out. */
const DUST = PENNY;
const FOUR_DECIMALS = 100n;

function envelope<Row>(
  all: readonly Row[],
  { query }: Request,
  sizeMax: number,
): { data: Row[]; pagination: Wire } {
  const size = Math.min(wholeNumber(query, 'limit') || sizeMax, sizeMax);
  const { rows, next } = pageOf(all, query.get('cursor'), size);
  return { data: rows, pagination: { has_more: next !== undefined, next_cursor: next ?? null } };
}

function conditionsAsked({ query }: Request): string[] {
  return query.getAll('condition_id').flatMap((list) => list.split(','));
}

function positionRow({ state }: Venue, wallet: Wallet, token: Token, atMs: number): Wire | undefined {
  const { market, outcome } = token;
  const legsSince = (sinceMs: number): Leg[] =>
    state.trades
      .filter(({ conditionId, status }) => conditionId === market.conditionId && status === 'CONFIRMED')
      .filter(({ updatedAtMs }) => updatedAtMs > sinceMs)
      .flatMap(legsOf)
      .filter((leg) => leg.walletId === wallet.id && leg.outcome === outcome);
  const unseen = total(legsSince(atMs).map((leg) => changeOf(leg).shares));
  const size = wallet.chain.tokens[market.tokens[outcome]]! - unseen;
  if (size < DUST) return undefined;
  const buys = legsSince(0).filter(({ side }) => side === 'BUY');
  const bought = total(buys.map((leg) => leg.size));
  const shown = (value: bigint): number => jsonNumber(roundTo(value, FOUR_DECIMALS, 'down'));
  return {
    token_id: market.tokens[outcome],
    condition_id: market.conditionId,
    title: market.script.question,
    outcome: outcomeLabels[outcome],
    outcome_index: outcomes.indexOf(outcome),
    current_size: shown(size),
    avg_price: bought === 0n ? 0 : shown((total(buys.map(({ cash }) => cash)) * UNIT) / bought),
    current_price: shown(worthOf(token)),
    entry_fees_usdc: shown(total(buys.map(({ fee }) => fee))),
    status: market.result ? 'REDEEMABLE' : 'OPEN',
    redeemable: market.result !== undefined,
  };
}

function positions(venue: Venue, request: Request): Wire[] {
  const user = request.query.get('user');
  if (!user) throw badRequest('user is required');
  const wallet = walletAt(venue.state, user);
  if (!wallet) return [];
  const atMs = readMomentMs(venue, request);
  const asked = conditionsAsked(request);
  return Object.keys(wallet.chain.tokens)
    .map((tokenId) => findToken(venue.state, tokenId)!)
    .filter(({ market }) => asked.length === 0 || asked.includes(market.conditionId))
    .map((token) => positionRow(venue, wallet, token, atMs))
    .filter((row) => row !== undefined);
}

function resolutions({ state }: Venue, request: Request): Wire[] {
  const asked = conditionsAsked(request);
  if (asked.length === 0) throw badRequest('condition_id is required');
  return asked
    .flatMap((id) => findMarket(state, id) ?? [])
    .map(({ conditionId, result }) => ({
      condition_id: conditionId,
      status: result ? 'resolved' : 'active',
      ...(result && {
        payouts: outcomes.map((outcome) => Number(ofOutcome(outcome, result.payout))),
        resolved_at: new Date(result.atMs).toISOString(),
      }),
    }));
}

function rangeOf(venue: Venue, { query }: Request): { start: number; end: number } {
  const start = wholeNumber(query, 'start');
  const end = wholeNumber(query, 'end') ?? secondsOf(venue.nowMs());
  if (start === undefined) {
    const span = intervalSeconds.get(query.get('interval') ?? '');
    if (span === undefined) throw badRequest('either interval or start is required');
    return { start: end - span, end };
  }
  if (end < start || end - start > RANGE_SECONDS_MAX) throw badRequest('the range must be at most 15 days');
  return { start, end };
}

function priceHistory(venue: Venue, request: Request): Wire {
  const token = findToken(venue.state, request.query.get('token_id'));
  const bucket = wholeNumber(request.query, 'bucket_seconds') ?? 60;
  if (bucket < 60 || bucket > DAY_SECONDS) throw badRequest('bucket_seconds must be from 60 to 86400');
  const { start, end } = rangeOf(venue, request);
  if (!token) return envelope([], request, POINTS_PER_PAGE);
  const { script, result } = token.market;
  const first = Math.ceil(Math.max(start, secondsOf(script.opensAtMs)) / bucket) * bucket;
  const last = Math.min(end, secondsOf(result?.atMs ?? venue.nowMs()));
  const length = Math.max(0, Math.floor((last - first) / bucket) + 1);
  const stamps = Array.from({ length }, (_, index) => first + index * bucket);
  const { data, pagination } = envelope(stamps, request, POINTS_PER_PAGE);
  const pointAt = (timestamp: number): Wire => {
    const { bid, ask } = quoteAt(
      venue.state.world,
      script,
      Math.min(timestamp * 1_000, venue.historyEndMs()),
    );
    return {
      timestamp,
      price: jsonNumber(ofOutcome(token.outcome, (bid + ask) / 2n)),
      resolution_seconds: bucket,
    };
  };
  return { data: data.map(pointAt), pagination };
}

export function dataRoutes(venue: Venue): Route[] {
  const { conditions } = venue;
  return [
    get('/data-api/v2/positions', (request) =>
      envelope(positions(venue, request), request, conditions.pageSizeMax),
    ),
    get('/data-api/v2/resolutions', (request) => ({ data: resolutions(venue, request) })),
    get('/data-api/v2/prices-history', (request) => priceHistory(venue, request)),
    get('/data-api/:retired', () => {
      throw new ClobError(410, 'Data API v1 has been retired');
    }),
  ];
}
