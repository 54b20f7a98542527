import { dataOf, instanceApi } from '../api/client.ts';

/** A link for someone else, who may not reach the address in this browser's own bar. */
export async function linkTo(path: string): Promise<string> {
  const { publicUrl } = await dataOf(instanceApi.GET('/api/v1/machine'));
  return (publicUrl ?? location.origin) + path;
}
