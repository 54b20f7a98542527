import type { ModelPrice } from '@pydantic/genai-prices';
import { ONE, type Cash } from '#base/money/index.ts';
import type { Price, Rates } from './price.ts';
import type { Provider } from './providers.ts';

// The table is the copy that ships in the package. Nothing here fetches a newer one.

/** Charges that a call of text and images can incur, and that its usage does not count. */
const UNCOUNTED_CHARGE = /^(requests_|output_(reasoning|citation|image|video)_|input_(image|text_messages)_)/;
/** These search the web by themselves, and charge for it. */
const SEARCHES = /-search-|:online$/;

/** A rate finer than a millionth of a dollar is rounded up. `toFixed` first drops the float's own error. */
const toMillionths = (dollars: number): Cash => Math.ceil(Number((dollars * ONE).toFixed(3)));

function ratesOf(listed: ModelPrice, inputTokens: number): Rates {
  const rate = (key: string): Cash | undefined => {
    const value = listed[key];
    if (typeof value !== 'object') return value === undefined ? undefined : toMillionths(value);
    const reached = value.tiers
      .filter(({ start }) => inputTokens > start)
      .toSorted((a, b) => b.start - a.start);
    return toMillionths(reached[0]?.price ?? value.base);
  };
  const input = rate('input_mtok')!;
  const cacheWrite = rate('cache_write_mtok') ?? input;
  return {
    input,
    cacheRead: rate('cache_read_mtok') ?? input,
    cacheWrite,
    cacheWriteHour: rate('cache_write_1h_mtok') ?? cacheWrite,
    output: rate('output_mtok')!,
  };
}

/** By the provider's address. At an unknown address, Anthropic's and OpenAI's kinds keep their list prices. */
export async function listedPrice(
  { kind, url }: Pick<Provider, 'kind' | 'url'>,
  model: string,
  timestamp = new Date(),
): Promise<Price | undefined> {
  const table = await import('@pydantic/genai-prices');
  const providerId = table.findProvider({ providerApiUrl: url })?.id ?? kind;
  if (providerId === 'openai-compatible' || SEARCHES.test(model)) return undefined;
  const listed = table.calcPrice({}, model, { providerId, timestamp })?.model_price;
  if (listed?.input_mtok === undefined || listed.output_mtok === undefined) return undefined;
  if (Object.keys(listed).some((key) => UNCOUNTED_CHARGE.test(key))) return undefined;

  const starts = Object.values(listed).flatMap((value) =>
    typeof value === 'object' ? value.tiers.map(({ start }) => start) : [],
  );
  const tiers = [...new Set(starts)]
    .toSorted((a, b) => a - b)
    .map((above) => ({ above, ...ratesOf(listed, above + 1) }));
  return { rates: ratesOf(listed, 0), tiers, source: 'table' };
}
