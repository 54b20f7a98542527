import { CENT, ONE, type Price } from '#base/money/index.ts';
import type { FeeSchedule } from '#markets/fees.ts';
import type { Market } from '#markets/market.ts';
import { uniformGrid } from '#markets/price-grid.ts';
import { isFields, isQuote, optionalText, readAmount, readFields, readList } from '../frames/fields.ts';
import { readPrice, readSize, unexpected, Unreadable, type Fields } from '../frames/fields.ts';
import type { Hosts } from './endpoints.ts';
import { ID_PREFIX, listedPayout, objectsIn, type GammaRow } from './gamma-row.ts';
import type { PublicApi } from './rest.ts';

const NO_FEES: FeeSchedule = { formula: 'polymarket', takerRate: 0, exponent: 1 };
const EXPONENTS = [0, 1, 2, 3, 4];

function readFees(rate: unknown, exponent: unknown, takerOnly: unknown): FeeSchedule {
  const takerRate = readAmount('the fee rate', rate);
  if (takerRate === 0) return NO_FEES;
  if (takerRate < 0 || takerRate > ONE || !EXPONENTS.includes(exponent as number) || takerOnly !== true) {
    throw new Unreadable('the fees have no known formula');
  }
  return { formula: 'polymarket', takerRate, exponent: exponent as number };
}

function feesOf({ feeSchedule, feesEnabled }: Fields, clob: Fields | undefined): FeeSchedule {
  if (isFields(feeSchedule)) return readFees(feeSchedule.rate, feeSchedule.exponent, feeSchedule.takerOnly);
  if (feesEnabled === false) return NO_FEES;
  if (isFields(clob?.fd)) return readFees(clob.fd.r, clob.fd.e, clob.fd.to);
  if (clob && feesEnabled !== true) return NO_FEES;
  throw new Unreadable('the fee rate is not stated');
}

/** Asks the CLOB only for what Gamma left out. */
export async function readMarket(api: PublicApi, hosts: Hosts, row: GammaRow): Promise<Market> {
  const { fields, event, conditionId } = row;
  const statesFees = isFields(fields.feeSchedule) || fields.feesEnabled === false;
  const isWhole = statesFees && fields.orderPriceMinTickSize != null && fields.orderMinSize != null;
  const found = isWhole ? undefined : await api.find(`${hosts.clob}/clob-markets/${conditionId}`);
  const clob = isFields(found) ? found : undefined;
  const tick = readPrice('the tick', clob?.mts ?? fields.orderPriceMinTickSize);
  if (!isQuote(tick)) throw unexpected('the tick', tick / ONE, 'between 0 and 1');
  const [firstTag] = objectsIn(event.tags ?? fields.tags);
  return {
    id: ID_PREFIX + conditionId,
    venue: 'polymarket',
    title: row.title,
    eventId: ID_PREFIX + (optionalText(event.slug) ?? optionalText(fields.negRiskMarketID) ?? conditionId),
    exclusive: fields.negRisk === true,
    category: optionalText(fields.category ?? event.category ?? firstTag?.label),
    rules: optionalText(fields.description),
    closeAtMs: row.endAtMs,
    grid: uniformGrid(tick),
    minSize: readSize('the minimum size', fields.orderMinSize ?? clob?.mos),
    sizeStep: CENT,
    fees: feesOf(fields, clob),
  };
}

async function protocolV2Payout(api: PublicApi, hosts: Hosts, row: GammaRow): Promise<Price | undefined> {
  if (row.fields.resolutionStatus !== 'resolved') return undefined;
  const listed = listedPayout(row);
  // Equal prices are also what a market shows before it has traded.
  if (listed === 0 || listed === ONE) return listed;
  const reply = await api.find(`${hosts.data}/v2/resolutions`, { condition_id: row.conditionId });
  const rows = objectsIn([isFields(reply) ? (reply.data ?? reply) : reply].flat());
  const resolution = rows.find((one) => (one.condition_id ?? row.conditionId) === row.conditionId);
  if (resolution?.status !== 'resolved') return undefined;
  const payouts = readList('payouts', resolution.payouts).map(Number);
  const [yes = NaN, no = NaN] = row.yesIndex === 0 ? payouts : payouts.toReversed();
  if (Number.isInteger(yes) && yes >= 0 && no >= 0 && yes + no === ONE) return yes;
  throw new Unreadable('the payouts do not add up to a dollar');
}

/** What YES pays, once that is final. A closed market may still be in dispute. */
export async function readPayout(api: PublicApi, hosts: Hosts, row: GammaRow): Promise<Price | undefined> {
  if (row.tokens.exchange === 'protocolV2') return protocolV2Payout(api, hosts, row);
  const listed = row.status === 'closed' ? listedPayout(row) : undefined;
  if (listed === undefined) return undefined;
  if (row.fields.umaResolutionStatus)
    return row.fields.umaResolutionStatus === 'resolved' ? listed : undefined;
  const market = readFields('the market', (await api.find(`${hosts.clob}/markets/${row.conditionId}`)) ?? {});
  if (listed === ONE / 2) return market.is_50_50_outcome === true ? listed : undefined;
  const winners = objectsIn(market.tokens).filter((token) => token.winner === true);
  const agrees = winners.length === 1 && winners[0]!.token_id === row.tokens[listed === ONE ? 'yes' : 'no'];
  return agrees ? listed : undefined;
}
