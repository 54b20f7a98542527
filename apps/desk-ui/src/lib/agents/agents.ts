import { dataOf } from '../api/client.ts';
import { PAGE_SIZE_MAX, type Agent } from '../api/types.ts';
import { useWorkspace } from '../company/workspace.ts';
import { LiveQuery } from '../live/query.svelte.ts';

/** Oldest first. An approved budget changes an agent too. */
export function liveAgents(): LiveQuery<Agent[]> {
  const { api } = useWorkspace();
  return new LiveQuery(['agent', 'approval'], async () => {
    const query = { limit: PAGE_SIZE_MAX };
    return (await dataOf(api.GET('/agents', { params: { query } }))).items.toReversed();
  });
}
