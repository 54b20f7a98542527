import { formatCash, formatPrice, formatRate, formatSize, ONE } from '#base/money/index.ts';
import type { FeeSchedule } from '#markets/fees.ts';
import type { Market } from '#markets/market.ts';
import type { PriceGrid } from '#markets/price-grid.ts';
import { optionalText, readAmount, readFields, readId, readList, readPrice } from '../../frames/fields.ts';
import { readSize, unexpected, Unreadable, type Fields } from '../../frames/fields.ts';
import type { TermsEvent } from '../../frames/mapper.ts';

const GRID_RANGES_MAX = 100;
const FEE_EXPONENT_MAX = 10;
const SHARD_MAX = 1_000_000;

export function termsFields(market: Market): Fields {
  const { title, eventId, exclusive, category, rules, closeAtMs, shard, grid, fees } = market;
  return {
    title,
    event: eventId,
    exclusive,
    category,
    closesAt: closeAtMs === undefined ? undefined : new Date(closeAtMs).toISOString(),
    shard,
    grid: grid.map(({ start, end, step }) => ({
      start: formatPrice(start),
      end: formatPrice(end),
      step: formatPrice(step),
    })),
    minSize: formatSize(market.minSize),
    sizeStep: formatSize(market.sizeStep),
    fees: {
      ...fees,
      takerRate: formatRate(fees.takerRate),
      ...(fees.formula === 'kalshi' && {
        makerRate: formatRate(fees.makerRate),
        cashStep: formatCash(fees.cashStep),
      }),
    },
    rules,
  };
}

/** A term that is left out takes its default. */
export function readTerms(fields: Fields): TermsEvent['terms'] {
  const optional = <Term>(name: string, read: (name: string, value: unknown) => Term): Term | undefined =>
    fields[name] == null ? undefined : read(name, fields[name]);
  return {
    title: optionalText(fields.title),
    eventId: optional('event', readId),
    exclusive: optional('exclusive', readFlag),
    category: optionalText(fields.category),
    rules: optional('rules', readParagraphs),
    closeAtMs: optional('closesAt', readCloseTime),
    shard: optional('shard', (name, value) => readWhole(name, value, SHARD_MAX)),
    grid: optional('grid', readGrid),
    minSize: optional('minSize', readSize),
    sizeStep: optional('sizeStep', readStep),
    fees: optional('fees', readFees),
  };
}

export function readFlag(name: string, value: unknown): boolean {
  if (typeof value === 'boolean') return value;
  throw unexpected(name, value, 'true or false');
}

function readParagraphs(name: string, value: unknown): string {
  if (typeof value !== 'string') throw unexpected(name, value, 'text');
  return value.toWellFormed().replace(/[^\P{Cc}\r\n\t]/gu, '');
}

/** Some markets close after 2099, beyond the times that an event may have. */
function readCloseTime(name: string, value: unknown): number {
  const hasZone = typeof value === 'string' && /^\d{4}-.+:\d\d(\.\d+)?(Z|[+-]\d\d:?\d\d)$/.test(value);
  const atMs = hasZone ? Date.parse(value) : NaN;
  if (Number.isNaN(atMs)) throw unexpected(name, value, 'an ISO 8601 time with its zone');
  return atMs;
}

function readWhole(name: string, value: unknown, most: number): number {
  if (typeof value === 'number' && Number.isInteger(value) && value >= 0 && value <= most) return value;
  throw unexpected(name, value, `a whole number from 0 to ${most}`);
}

function readStep(name: string, value: unknown): number {
  const step = readAmount(name, value);
  if (step > 0) return step;
  throw unexpected(name, value, 'a step above 0');
}

function readGrid(name: string, value: unknown): PriceGrid {
  const ranges = readList(name, value);
  if (ranges.length === 0 || ranges.length > GRID_RANGES_MAX)
    throw new Unreadable(`${name} should have 1 to ${GRID_RANGES_MAX} ranges`);
  let reached = 0;
  return ranges.map((range) => {
    const fields = readFields(`a range of ${name}`, range);
    const [start, end] = [readPrice('start', fields.start), readPrice('end', fields.end)];
    if (start < reached || end < start) throw new Unreadable(`the ranges of ${name} should ascend`);
    reached = end;
    return { start, end, step: readStep('step', fields.step) };
  });
}

function readRate(name: string, value: unknown): number {
  const rate = readAmount(name, value);
  if (rate >= 0 && rate <= ONE) return rate;
  throw unexpected(name, value, 'a rate from 0 to 1');
}

function readFees(name: string, value: unknown): FeeSchedule {
  const { formula, makerRate, cashStep, exponent, ...fees } = readFields(name, value);
  const takerRate = readRate('takerRate', fees.takerRate);
  if (formula === 'polymarket')
    return { formula, takerRate, exponent: readWhole('exponent', exponent, FEE_EXPONENT_MAX) };
  if (formula !== 'kalshi') throw unexpected('formula', formula, 'kalshi or polymarket');
  return {
    formula,
    takerRate,
    makerRate: readRate('makerRate', makerRate),
    cashStep: readStep('cashStep', cashStep),
  };
}
