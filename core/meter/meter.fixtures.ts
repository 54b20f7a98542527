import type { Api } from '#testing/api.ts';

export const PROVIDER_KEY = 'made-up-provider-key';

interface Options {
  name?: string;
  kind?: string;
  key?: string | null;
  /** By model, in dollars for a million tokens. */
  prices?: Record<string, object>;
}

/** Points a company at a provider on loopback, as its operator. */
export async function addProvider(company: Api, url: string, options: Options = {}) {
  const { name = 'mock', kind = 'anthropic', key = PROVIDER_KEY, prices = {} } = options;
  const provider = await company.put(`/providers/${name}`, { kind, url, key, ownNetwork: true });
  for (const [model, price] of Object.entries(prices))
    await company.put('/prices', { provider: name, model, ...price });
  return provider;
}
