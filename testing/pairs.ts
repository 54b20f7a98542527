import type { Api } from './api.ts';

/** Names two of a desk's markets as a pair and confirms it, as a person does. */
export async function confirmPair(company: Api, kalshi: string, polymarket: string, inverted = false) {
  for (const id of [kalshi, polymarket]) await company.find('/markets', (market) => market.id === id);
  const { id, wordingHash } = await company.post('/pairs', { kalshi, polymarket });
  return company.post(`/pairs/${id}/confirm`, { inverted, wordingHash });
}
