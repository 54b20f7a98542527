import { byId, dataOf } from '../api/client.ts';
import type { Basket } from '../api/types.ts';
import { useWorkspace } from '../company/workspace.ts';
import { LiveQuery } from '../live/query.svelte.ts';

export function liveBasket(id: () => string): LiveQuery<Basket> {
  const { api } = useWorkspace();
  return new LiveQuery(['basket'], () => dataOf(api.GET('/baskets/{id}', byId(id()))), { key: id });
}
