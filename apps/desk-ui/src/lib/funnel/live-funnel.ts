import { dataOf } from '../api/client.ts';
import type { Funnel } from '../api/types.ts';
import { useWorkspace } from '../company/workspace.ts';
import { LiveQuery } from '../live/query.svelte.ts';

/** Each read goes through every open market. */
const REST_MS = 10_000;

export function liveFunnel(): LiveQuery<Funnel> {
  const workspace = useWorkspace();
  return new LiveQuery(
    ['desk', 'market', 'forecast', 'proposal', 'order', 'run', 'agent', 'venue'],
    () => dataOf(workspace.api.GET('/desk/funnel')),
    // What the bar already shows must not be contradicted for a whole rest.
    { restMs: REST_MS, key: () => [workspace.desk?.state, workspace.desk?.running, workspace.desk?.paused] },
  );
}
