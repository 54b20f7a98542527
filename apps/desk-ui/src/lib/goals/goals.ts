import { dataOf } from '../api/client.ts';
import { PAGE_SIZE_MAX, type Goal } from '../api/types.ts';
import { useWorkspace } from '../company/workspace.ts';
import { dollars, finePercent, quantity } from '../format/numbers.ts';
import type { Topic } from '../live/changes.ts';
import { LiveQuery } from '../live/query.svelte.ts';

export const formatByUnit = { dollars, share: finePercent, count: quantity };

/** What a goal's progress is worked out from. */
export const progressTopics: readonly Topic[] = ['portfolio', 'forecast'];

/** Oldest first. */
export function liveGoals(moreTopics: readonly Topic[] = []): LiveQuery<Goal[]> {
  const { api } = useWorkspace();
  return new LiveQuery(
    ['goal', ...moreTopics],
    async () => {
      const query = { limit: PAGE_SIZE_MAX };
      return (await dataOf(api.GET('/goals', { params: { query } }))).items.toReversed();
    },
    { restMs: 1_000 },
  );
}
