import { decimalText, times, total } from '../../common/decimal.ts';
import type { Wire } from '../account-views.ts';
import { jsonNumber, topOf, worthOf } from '../book-views.ts';
import { SHARES_MIN } from '../exchange/markets.ts';
import { outcomeLabels, outcomes } from '../exchange/outcomes.ts';
import { hexOf, numberOf } from '../ids.ts';
import type { Market } from '../state.ts';
import { BASE_FEE } from './public.ts';

const RULES = 'A fictional market on a simulated venue. Its result is drawn from the seed.';

export interface Label {
  readonly id: string;
  readonly slug: string;
}

const iso = (atMs: number): string => new Date(atMs).toISOString().replace('.000Z', 'Z');
/** Gamma writes lists as JSON inside a string. */
const packed = (texts: readonly string[]): string => JSON.stringify(texts).replaceAll('","', '", "');

export function tagOf({ script: { category } }: Market): Label & { label: string } {
  return { id: numberOf('tag', category), label: category, slug: category.toLowerCase() };
}

export function seriesOf({ script: { seriesKey } }: Market): Label & Wire {
  const slug = seriesKey.toLowerCase();
  return {
    id: numberOf('series', seriesKey),
    ticker: slug,
    slug,
    title: seriesKey,
    active: true,
    closed: false,
  };
}

function eventOf({ script: { eventKey } }: Market): Label {
  return { id: numberOf('event', eventKey), slug: eventKey.toLowerCase() };
}

/** The markets that jump are the busiest, in their turn, so that a list by volume starts with them. */
function dailyVolumeOf({ script }: Market): number {
  return script.turn === undefined ? 40_000 : 95_000 - 1_000 * script.turn;
}

function figuresOf(markets: readonly Market[]): { volume: number; volume24hr: number; liquidity: number } {
  const volume24hr = markets.reduce((sum, market) => sum + dailyVolumeOf(market), 0);
  const resting = markets.flatMap(({ book }) => [...book.bid, ...book.ask]);
  const liquidity = jsonNumber(total(resting.map(({ price, remaining }) => times(price, remaining, 'down'))));
  return { volume: volume24hr * 10, volume24hr, liquidity };
}

function negRiskOf({ negRisk, script }: Market): Wire {
  return { negRisk, ...(negRisk && { negRiskMarketID: `0x${hexOf('neg-risk', script.eventKey)}` }) };
}

function resultOf({ result, version }: Market): Wire {
  if (!result) return {};
  return {
    // Not ISO 8601, like the real one.
    closedTime: `${iso(result.atMs).slice(0, 19).replace('T', ' ')}+00`,
    [version === 'v2' ? 'resolutionStatus' : 'umaResolutionStatus']: 'resolved',
  };
}

export function gammaMarket(market: Market): Wire {
  const { script, version } = market;
  const { volume, volume24hr, liquidity } = figuresOf([market]);
  const { bid, ask } = topOf({ market, outcome: 'yes' });
  const tokenIds = outcomes.map((outcome) => market.tokens[outcome]);
  // On a Protocol V2 market the older field may hold ids that are not the tradable ones.
  const decoyIds = tokenIds.map((id) => String(BigInt(`0x${hexOf('decoy', id)}`)));
  return {
    id: market.gammaId,
    question: script.question,
    conditionId: market.conditionId,
    slug: script.key.toLowerCase(),
    description: RULES,
    version,
    startDate: iso(script.opensAtMs),
    createdAt: iso(script.opensAtMs),
    endDate: iso(script.closesAtMs),
    endDateIso: iso(script.closesAtMs).slice(0, 10),
    outcomes: packed(outcomes.map((outcome) => outcomeLabels[outcome])),
    outcomePrices: packed(outcomes.map((outcome) => decimalText(worthOf({ market, outcome })))),
    clobTokenIds: packed(version === 'v2' ? decoyIds : tokenIds),
    ...(version === 'v2' && { positionIds: tokenIds }),
    ...(script.candidate !== undefined && { groupItemTitle: script.candidate }),
    active: true,
    closed: market.result !== undefined,
    archived: false,
    acceptingOrders: market.accepting,
    enableOrderBook: true,
    ...negRiskOf(market),
    negRiskOther: false,
    orderPriceMinTickSize: jsonNumber(market.tick),
    orderMinSize: jsonNumber(SHARES_MIN),
    secondsDelay: market.delaySeconds,
    clearBookOnStart: false,
    feesEnabled: market.feeRate > 0n,
    feeSchedule: { exponent: 1, rate: jsonNumber(market.feeRate), takerOnly: true, rebateRate: 0 },
    makerBaseFee: BASE_FEE,
    takerBaseFee: BASE_FEE,
    volume: String(volume),
    volumeNum: volume,
    volume24hr,
    liquidity: String(liquidity),
    liquidityNum: liquidity,
    bestBid: jsonNumber(bid),
    bestAsk: jsonNumber(ask),
    spread: jsonNumber(ask - bid),
    ...resultOf(market),
  };
}

/** The event of these markets, without the markets themselves or its tags. */
export function gammaEvent(markets: readonly Market[]): Wire {
  const first = markets[0]!;
  return {
    ...eventOf(first),
    ticker: eventOf(first).slug,
    title: first.script.eventTitle,
    description: RULES,
    startDate: iso(first.script.opensAtMs),
    endDate: iso(first.script.closesAtMs),
    active: true,
    closed: markets.every(({ result }) => result !== undefined),
    archived: false,
    enableOrderBook: true,
    ...negRiskOf(first),
    enableNegRisk: first.negRisk,
    negRiskAugmented: false,
    ...figuresOf(markets),
    series: [seriesOf(first)],
    seriesSlug: seriesOf(first).slug,
  };
}
