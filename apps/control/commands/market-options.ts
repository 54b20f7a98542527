import { readFile, stat } from 'node:fs/promises';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { messageOf, Refusal } from '#base/errors.ts';
import { tryParseDecimal, type Size } from '#base/money/index.ts';
import type { Source } from '#connectors/history/source.ts';
import { venueOf, venues, type Venue } from '#markets/venues.ts';

const HOUR_MS = 3_600_000;
const MS_BY_UNIT: Readonly<Record<string, number>> = { s: 1_000, m: 60_000, h: HOUR_MS, d: 24 * HOUR_MS };
const DEFAULT_MARKETS_MAX = 20;
const MARKETS_MAX = 2_500;
const KEY_FILE_BYTES_MAX = 65_536;
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

export interface MarketOptions {
  readonly venue?: Venue;
  readonly series?: string;
  readonly tag?: string;
  readonly volumeMin?: Size;
  /** In milliseconds. */
  readonly closesWithin?: number;
  readonly max?: number;
  readonly kalshiUrl: string;
  readonly polymarketUrl: string;
  readonly kalshiKeyId?: string;
  readonly kalshiKeyFile?: string;
}

export function parseDurationMs(given: string): number {
  const [, count, unit = ''] = /^(\d{1,6}(?:\.\d+)?) ?([smhd])$/i.exec(given.trim()) ?? [];
  const ms = Math.round(Number(count) * (MS_BY_UNIT[unit.toLowerCase()] ?? NaN));
  if (ms > 0) return ms;
  throw new InvalidArgumentError('It must be a duration such as 90s, 15m, 6h or 2d.');
}

export function wholeNumberUpTo(most: number): (given: string) => number {
  return (given) => {
    if (/^\d+$/.test(given) && Number(given) >= 1 && Number(given) <= most) return Number(given);
    throw new InvalidArgumentError(`It must be a whole number from 1 to ${most}.`);
  };
}

function parseContracts(given: string): Size {
  const size = tryParseDecimal(given);
  if (size !== undefined && size >= 0) return size;
  throw new InvalidArgumentError('It must be a number of contracts, such as 5000.');
}

function parseName(given: string): string {
  if (given.trim() !== '') return given.trim();
  throw new InvalidArgumentError('It must not be blank.');
}

function endpointOption(venue: Venue, names: readonly string[]): Option {
  const choices = `${names.join(', ')} or a URL`;
  return new Option(`--${venue}-url <url>`, choices).default('production').argParser((given) => {
    const url = URL.parse(given);
    const isSafe = url?.protocol === 'https:' || (url?.protocol === 'http:' && LOOPBACK.test(url.hostname));
    if (names.includes(given) || (isSafe && !url.username && !url.password)) return given.replace(/\/+$/, '');
    throw new InvalidArgumentError(
      `It must be ${choices}: https, or http on this machine, with no password.`,
    );
  });
}

/** How `record` and `history` are told which markets to fetch, and from where. */
export function withMarketOptions(command: Command): Command {
  return command
    .argument('[markets...]', 'markets or events, as kalshi:TICKER or polymarket:slug-or-condition-id')
    .addOption(new Option('--venue <venue>', 'look only at this venue').choices(venues))
    .option('--series <series>', "a Kalshi series' ticker or a Polymarket series' slug", parseName)
    .option('--tag <tag>', 'a tag or category', parseName)
    .option('--volume-min <contracts>', 'traded in the last 24 hours', parseContracts)
    .option('--closes-within <duration>', 'such as 6h or 30d', parseDurationMs)
    .option(
      '--max <n>',
      `the most markets that the filters add at each venue, busiest first (default: ${DEFAULT_MARKETS_MAX})`,
      wholeNumberUpTo(MARKETS_MAX),
    )
    .addOption(endpointOption('kalshi', ['production', 'demo']))
    .addOption(endpointOption('polymarket', ['production']))
    .option('--kalshi-key-id <id>', 'with a key, Kalshi is streamed instead of polled')
    .option('--kalshi-key-file <file>', "that key's PEM file");
}

const refuse = (message: string): Refusal => new Refusal('invalid_input', message);

export async function sourcesOf(markets: readonly string[], options: MarketOptions): Promise<Source[]> {
  const { venue: only, series, tag, volumeMin, closesWithin, max } = options;
  const ids = [...new Set(markets.map((market) => withVenue(market.trim(), only)))];
  const hasCondition = [series, tag, volumeMin, closesWithin].some((condition) => condition !== undefined);
  if (ids.length === 0 && !hasCondition && only === undefined && max === undefined)
    throw refuse('Name a market, such as kalshi:TICKER, or give a filter, such as --series or --max 20.');
  if (ids.length > 0 && !hasCondition && max !== undefined)
    throw refuse('--max limits what a filter adds, and no filter is given.');

  const closesWithinHours = closesWithin === undefined ? undefined : closesWithin / HOUR_MS;
  const filter = { series, tag, volumeMin, closesWithinHours, marketsMax: max ?? DEFAULT_MARKETS_MAX };
  const filters = hasCondition || ids.length === 0 ? [filter] : [];
  const access = {
    kalshi: { endpoint: options.kalshiUrl, key: await kalshiKeyOf(options) },
    polymarket: { endpoint: options.polymarketUrl },
  };
  return (only ? [only] : venues).flatMap((venue) => {
    const watchlist = ids.filter((id) => venueOf(id) === venue);
    if (watchlist.length + filters.length === 0) return [];
    return [{ venue, access: access[venue], selection: { watchlist, filters } }];
  });
}

function withVenue(market: string, only: Venue | undefined): string {
  const id = only && !market.includes(':') ? `${only}:${market}` : market;
  const venue = venueOf(id);
  if (!venue)
    throw refuse(`${JSON.stringify(market)} should be kalshi:TICKER or polymarket:slug-or-condition-id.`);
  if (only && venue !== only) throw refuse(`${id} is not on ${only}, which --venue names.`);
  return id;
}

async function kalshiKeyOf({ kalshiKeyId: keyId, kalshiKeyFile: file }: MarketOptions): Promise<unknown> {
  if (keyId === undefined && file === undefined) return undefined;
  if (keyId === undefined || file === undefined)
    throw refuse('--kalshi-key-id and --kalshi-key-file go together. Give both or neither.');
  if (file.includes('PRIVATE KEY'))
    throw refuse("--kalshi-key-file takes the file's path, not the key itself.");
  const { readKalshiKey } = await import('#connectors/kalshi/index.ts');
  try {
    const stats = await stat(file);
    if (stats.size > KEY_FILE_BYTES_MAX || stats.isCharacterDevice())
      throw new Error(`${file} is not a key file`);
    return readKalshiKey({ keyId, privateKey: await readFile(file, 'utf8'), subaccount: 0 });
  } catch (error) {
    throw refuse(`The Kalshi key cannot be used: ${messageOf(error)}`);
  }
}
