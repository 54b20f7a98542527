import { z } from 'zod';
import { decimalText, UNIT } from '../../common/decimal.ts';
import type { Request, Route } from '../../common/routes.ts';
import { secondsOf, type Wire } from '../account-views.ts';
import { jsonNumber, topOf, wireBook, worthOf } from '../book-views.ts';
import { badRequest, ClobError } from '../errors.ts';
import { findMarket, findToken, SHARES_MIN, type Token } from '../exchange/markets.ts';
import { outcomeLabels, outcomes } from '../exchange/outcomes.ts';
import type { Market, Venue } from '../state.ts';
import { bodyOf, get, ok } from './requests.ts';

const BOOKS_MAX = 500;
/** A relic that every market reports, and that is not its fee. */
export const BASE_FEE = 1_000;

const BookRequests = z.array(z.object({ token_id: z.string() })).max(BOOKS_MAX);

function briefMarket(market: Market): Wire {
  return {
    c: market.conditionId,
    t: outcomes.map((outcome) => ({ t: market.tokens[outcome], o: outcomeLabels[outcome] })),
    mts: jsonNumber(market.tick),
    mos: jsonNumber(SHARES_MIN),
    ...(market.negRisk && { nr: true }),
    fd: { r: jsonNumber(market.feeRate), e: 1, to: true },
    ao: market.accepting,
    ...(market.delaySeconds > 0 && { sd: market.delaySeconds }),
    v: market.version,
  };
}

function fullMarket(market: Market): Wire {
  const { script, result } = market;
  return {
    condition_id: market.conditionId,
    question: script.question,
    market_slug: script.key.toLowerCase(),
    end_date_iso: new Date(script.closesAtMs).toISOString(),
    active: true,
    closed: result !== undefined,
    accepting_orders: market.accepting,
    enable_order_book: result === undefined,
    is_50_50_outcome: result?.payout === UNIT / 2n,
    minimum_order_size: jsonNumber(SHARES_MIN),
    minimum_tick_size: jsonNumber(market.tick),
    neg_risk: market.negRisk,
    seconds_delay: market.delaySeconds,
    taker_base_fee: BASE_FEE,
    tags: [script.category],
    tokens: outcomes.map((outcome) => ({
      token_id: market.tokens[outcome],
      outcome: outcomeLabels[outcome],
      price: jsonNumber(worthOf({ market, outcome })),
      winner: result !== undefined && worthOf({ market, outcome }) === UNIT,
    })),
  };
}

export function publicRoutes(venue: Venue): Route[] {
  const { state, conditions } = venue;
  const found = <Thing>(thing: Thing | undefined): Thing => {
    if (thing === undefined) throw new ClobError(404, 'market not found');
    return thing;
  };
  const marketOf = ({ params }: Request): Market => found(findMarket(state, params.condition!));
  const termsOf = ({ query }: Request): Market => found(findToken(state, query.get('token_id'))).market;
  const tradedToken = ({ query }: Request): Token => {
    const token = findToken(state, query.get('token_id'));
    if (token && !token.market.result) return token;
    throw new ClobError(404, 'No orderbook exists for the requested token id');
  };
  return [
    get('/time', () => secondsOf(venue.nowMs())),
    get('/version', () => ({ version: conditions.serviceVersion })),
    get('/api/geoblock', () => ({
      blocked: conditions.blockedRegion !== undefined,
      ip: '127.0.0.1',
      country: conditions.blockedRegion ?? 'ZZ',
      region: '',
    })),
    get('/book', (request) => wireBook(tradedToken(request), venue.nowMs())),
    {
      method: 'POST',
      path: '/books',
      handle: (request) =>
        ok(
          bodyOf(request, BookRequests, 'Invalid payload')
            .flatMap(({ token_id }) => findToken(state, token_id) ?? [])
            .filter(({ market }) => !market.result)
            .map((token) => wireBook(token, venue.nowMs())),
        ),
    },
    get('/midpoint', (request) => ({ mid: decimalText(worthOf(tradedToken(request))) })),
    get('/price', (request) => {
      const side = request.query.get('side')?.toUpperCase();
      if (side !== 'BUY' && side !== 'SELL') throw badRequest('Invalid side');
      return { price: decimalText(topOf(tradedToken(request))[side === 'BUY' ? 'bid' : 'ask']) };
    }),
    get('/tick-size', (request) => ({ minimum_tick_size: jsonNumber(termsOf(request).tick) })),
    get('/neg-risk', (request) => ({ neg_risk: termsOf(request).negRisk })),
    get('/fee-rate', () => ({ base_fee: BASE_FEE })),
    get('/clob-markets/:condition', (request) => briefMarket(marketOf(request))),
    get('/markets/:condition', (request) => fullMarket(marketOf(request))),
    get('/markets-by-token/:token', ({ params }) => {
      const { conditionId, tokens } = found(findToken(state, params.token!)).market;
      return { condition_id: conditionId, primary_token_id: tokens.yes, secondary_token_id: tokens.no };
    }),
  ];
}
