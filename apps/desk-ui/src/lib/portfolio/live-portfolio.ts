import { dataOf } from '../api/client.ts';
import type { Portfolio } from '../api/types.ts';
import { useWorkspace } from '../company/workspace.ts';
import { LiveQuery } from '../live/query.svelte.ts';

export function livePortfolio(): LiveQuery<Portfolio> {
  const { api } = useWorkspace();
  return new LiveQuery(['portfolio', 'proposal', 'order'], () => dataOf(api.GET('/portfolio')));
}
