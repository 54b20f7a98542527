import { dataOf, instanceApi } from '../api/client.ts';
import { PAGE_SIZE_MAX, type Company } from '../api/types.ts';
import { LiveQuery } from '../live/query.svelte.ts';

/** The caller's companies, newest first. */
export function liveCompanies(): LiveQuery<Company[]> {
  return new LiveQuery(['company'], async () => {
    const query = { limit: PAGE_SIZE_MAX };
    return (await dataOf(instanceApi.GET('/api/v1/companies', { params: { query } }))).items;
  });
}
