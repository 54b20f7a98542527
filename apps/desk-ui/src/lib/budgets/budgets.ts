import { dataOf } from '../api/client.ts';
import type { Schemas } from '../api/types.ts';
import { useWorkspace } from '../company/workspace.ts';
import { LiveQuery } from '../live/query.svelte.ts';

export type Budget = Schemas['Budget'];
export type Cost = Schemas['Cost'];
export type CostSummary = Schemas['CostSummary'];
export type ModelPrice = Schemas['ModelPrice'];
export type Provider = Schemas['Provider'];

export const providerKinds: Record<Provider['kind'], string> = {
  anthropic: 'Anthropic',
  openai: 'OpenAI',
  'openai-compatible': 'OpenAI-compatible',
};

/** The company's comes first. */
export function liveBudgets(): LiveQuery<Budget[]> {
  const { api } = useWorkspace();
  return new LiveQuery(
    ['agent', 'company', 'approval'],
    async () => (await dataOf(api.GET('/budgets'))).items,
  );
}
