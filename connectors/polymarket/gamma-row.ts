import { ONE, type Price } from '#base/money/index.ts';
import type { MarketStatus } from '#markets/market.ts';
import type { Outcome } from '#markets/order.ts';
import { isFields, optionalText, quoted, readFields, readId, readList } from '../frames/fields.ts';
import { unexpected, Unreadable, type Fields } from '../frames/fields.ts';
import { isPlausibleTime } from '../frames/times.ts';
import type { Exchange } from './contracts.ts';

export const ID_PREFIX = 'polymarket:';
export const CONDITION_ID = /^0x[\da-f]{62,64}$/;

/** What it takes to trade a market, beyond the terms that the desk keeps. */
export interface Tokens extends Readonly<Record<Outcome, string>> {
  readonly exchange: Exchange;
}

/** A market as Gamma lists it. Its fees, minimums and result may still need another source. */
export interface GammaRow {
  readonly fields: Fields;
  readonly event: Fields;
  readonly conditionId: string;
  readonly tokens: Tokens;
  /** Where YES is in the venue's lists of outcomes. */
  readonly yesIndex: 0 | 1;
  readonly title: string;
  readonly status: Exclude<MarketStatus, 'settled'>;
  readonly openAtMs: number | undefined;
  readonly endAtMs: number | undefined;
  readonly closedAtMs: number | undefined;
}

export const objectsIn = (value: unknown): Fields[] => (Array.isArray(value) ? value.filter(isFields) : []);

/** Gamma writes most lists as JSON inside a string. */
function readPair(name: string, value: unknown): readonly unknown[] {
  let list = value;
  try {
    if (typeof value === 'string') list = JSON.parse(value);
  } catch {
    throw unexpected(name, value, 'a list');
  }
  const pair = readList(name, list);
  if (pair.length !== 2) throw new Unreadable(`${name} has ${pair.length} entries, not two`);
  return pair;
}

/** Some are ISO 8601, and some look like `2026-04-05 15:10:00+00`. */
function optionalTime(value: unknown): number | undefined {
  if (typeof value !== 'string') return undefined;
  const atMs = Date.parse(value.replace(' ', 'T').replace(/(:\d\d(?:\.\d+)?[+-]\d\d)$/, '$1:00'));
  return isPlausibleTime(atMs) ? atMs : undefined;
}

function exchangeOf({ version, negRisk }: Fields): Exchange {
  if (version === 'v2') return 'protocolV2';
  // Rows from before Protocol V2 have no version.
  if ((version ?? 'v1') !== 'v1') throw new Unreadable(`version ${quoted(version)} is unknown`);
  return negRisk === true ? 'negRisk' : 'standard';
}

function readTokenId(value: unknown, exchange: Exchange): string {
  if (typeof value !== 'string' || !/^\d{1,78}$/.test(value)) throw unexpected('a token id', value, 'digits');
  // A Protocol V2 id, and no other, has bits 40 to 103 clear.
  const looksV2 = BigInt(value) >> 104n > 0n && BigInt.asUintN(64, BigInt(value) >> 40n) === 0n;
  if (looksV2 !== (exchange === 'protocolV2')) throw new Unreadable('the token ids do not fit the version');
  return value;
}

/** `event` is the one under which the market was listed, if it was. */
export function readGammaRow(value: unknown, event?: Fields): GammaRow {
  const fields = readFields('a market', value);
  const conditionId = readId('conditionId', fields.conditionId).toLowerCase();
  if (!CONDITION_ID.test(conditionId)) throw unexpected('conditionId', conditionId, 'a hash');
  const exchange = exchangeOf(fields);
  const idsName = exchange === 'protocolV2' ? 'positionIds' : 'clobTokenIds';
  const ids = readPair(idsName, fields[idsName]).map((id) => readTokenId(id, exchange));
  const labels = readPair('outcomes', fields.outcomes).map((label) => optionalText(label) ?? '');
  const yesIndex = /^(no|down)$/i.test(labels[0]!) ? 1 : 0;
  const question = optionalText(fields.question) ?? conditionId;
  const tradable = [fields.active, fields.acceptingOrders, fields.enableOrderBook].every(
    (flag) => flag === true,
  );
  return {
    fields,
    event: event ?? objectsIn(fields.events)[0] ?? {},
    conditionId,
    tokens: { yes: ids[yesIndex]!, no: ids[1 - yesIndex]!, exchange },
    yesIndex,
    title: /^yes$/i.test(labels[yesIndex]!) ? question : `${question} (YES is ${labels[yesIndex]})`,
    status: fields.closed === true ? 'closed' : tradable ? 'open' : 'paused',
    openAtMs: optionalTime(fields.acceptingOrdersTimestamp) ?? optionalTime(fields.startDate),
    endAtMs: optionalTime(fields.endDate),
    closedAtMs: optionalTime(fields.closedTime) ?? optionalTime(fields.umaEndDate),
  };
}

/** An event whose list of outcomes can grow keeps unnamed slots, and an "Other" whose meaning changes. */
export function isPlaceholder({ fields, event }: GammaRow): boolean {
  if (event.negRiskAugmented !== true) return false;
  const name = optionalText(fields.groupItemTitle) ?? '';
  const unnamed =
    /^(Other|(Person|Candidate|Individual|Player|Team|Company|Party|Option|Placeholder) [A-Z]{1,2})$/;
  return fields.negRiskOther === true || fields.active === false || unnamed.test(name);
}

/** What YES pays if the listed prices are a result. They alone do not prove that they are one. */
export function listedPayout({ fields, yesIndex }: GammaRow): Price | undefined {
  if (fields.outcomePrices === undefined || fields.outcomePrices === null) return undefined;
  const prices = readPair('outcomePrices', fields.outcomePrices).map((price) => parseFloat(String(price)));
  const [yes, no] = [prices[yesIndex]!, prices[1 - yesIndex]!];
  return [0, 0.5, 1].includes(yes) && yes + no === 1 ? yes * ONE : undefined;
}

export function outcomeOfToken(tokens: Tokens, tokenId: unknown): Outcome {
  if (tokenId === tokens.yes) return 'yes';
  if (tokenId === tokens.no) return 'no';
  throw unexpected('the token', tokenId, "one of its market's two");
}
