import { badParameter } from '../errors.ts';

export const subaccountMax = 63;

/** A request's query string, read with Kalshi's refusals. */
export class Query {
  readonly #values: URLSearchParams;
  readonly #pageRowsMax: number;

  constructor(values: URLSearchParams, pageRowsMax: number) {
    this.#values = values;
    this.#pageRowsMax = pageRowsMax;
  }

  text(name: string): string | undefined {
    return this.#values.get(name) || undefined;
  }

  /** Repeated, or separated by commas. */
  list(name: string): string[] {
    return this.#values
      .getAll(name)
      .flatMap((value) => value.split(','))
      .filter(Boolean);
  }

  /** True too when the filter is not given. */
  allows(name: string, value: string): boolean {
    const wanted = this.list(name);
    return wanted.length === 0 || wanted.includes(value);
  }

  choice<Choice extends string>(name: string, choices: readonly Choice[]): Choice | undefined {
    const text = this.text(name);
    const choice = choices.find((each) => each === text);
    if (text !== undefined && !choice) throw badParameter(name, "failed on the 'oneof' tag");
    return choice;
  }

  integer(name: string, min = 0, max = Number.MAX_SAFE_INTEGER): number | undefined {
    const text = this.text(name);
    if (text === undefined) return undefined;
    if (!/^-?\d+$/.test(text)) throw badParameter(name, 'is not an integer');
    if (Number(text) < min) throw badParameter(name, "failed on the 'gte' tag");
    if (Number(text) > max) throw badParameter(name, "failed on the 'lte' tag");
    return Number(text);
  }

  requiredInteger(name: string): number {
    const value = this.integer(name);
    if (value === undefined) throw badParameter(name, 'is required');
    return value;
  }

  subaccount(): number | undefined {
    return this.integer('subaccount', 0, subaccountMax);
  }

  /** A test of a time against `min_NAME` and `max_NAME`, which are in seconds. */
  window(name: string): (atMs: number) => boolean {
    const [min, max] = [this.integer(`min_${name}`) ?? -Infinity, this.integer(`max_${name}`) ?? Infinity];
    return (atMs) => Math.floor(atMs / 1_000) >= min && Math.floor(atMs / 1_000) <= max;
  }

  /** Where the last page ended. A bad cursor silently means page one, as it does at Kalshi. */
  cursor(): number {
    const match = /^before (\d+)$/.exec(Buffer.from(this.text('cursor') ?? '', 'base64url').toString());
    return match ? Number(match[1]) : Infinity;
  }

  /** Newest first. The last page has an empty cursor. */
  page<Row extends { readonly serial: number }>(
    rows: readonly Row[],
    limitMax = 1_000,
  ): { rows: Row[]; cursor: string } {
    return this.pageOfSorted(
      rows.toSorted((a, b) => b.serial - a.serial),
      limitMax,
    );
  }

  pageOfSorted<Row extends { readonly serial: number }>(
    newestFirst: Iterable<Row>,
    limitMax = 1_000,
  ): { rows: Row[]; cursor: string } {
    const limit = Math.min(this.integer('limit', 0, limitMax) || 100, this.#pageRowsMax);
    const before = this.cursor();
    const rows = Iterator.from(newestFirst)
      .filter(({ serial }) => serial < before)
      .take(limit + 1)
      .toArray();
    const last = rows.length > limit ? rows[limit - 1] : undefined;
    return {
      rows: rows.slice(0, limit),
      cursor: last ? Buffer.from(`before ${last.serial}`).toString('base64url') : '',
    };
  }
}
