import { dataOf } from '../api/client.ts';
import { PAGE_SIZE_MAX, type Order } from '../api/types.ts';
import { useWorkspace } from '../company/workspace.ts';
import { LiveQuery } from '../live/query.svelte.ts';

export function liveUnknownOrders(): LiveQuery<Order[]> {
  const { api } = useWorkspace();
  return new LiveQuery(['order'], async () => {
    const query = { status: 'unknown', limit: PAGE_SIZE_MAX } as const;
    return (await dataOf(api.GET('/orders', { params: { query } }))).items;
  });
}
