import { dataOf } from '../api/client.ts';
import { PAGE_SIZE_MAX, type Schemas } from '../api/types.ts';
import { useWorkspace } from '../company/workspace.ts';
import { LiveQuery } from '../live/query.svelte.ts';

export type Skill = Schemas['Skill'];

/** The approved ones, by name. */
export function liveSkills(): LiveQuery<Skill[]> {
  const { api } = useWorkspace();
  return new LiveQuery(['skill', 'agent'], async () => {
    const { items } = await dataOf(api.GET('/skills', { params: { query: { limit: PAGE_SIZE_MAX } } }));
    return items.toSorted((a, b) => a.name.localeCompare(b.name));
  });
}

/** A model reads characters that a screen does not show, so a person must see them too. */
export function revealHidden(text: string): string {
  return text.replaceAll(
    /(?![\t\n\r])[\p{Cc}\p{Default_Ignorable_Code_Point}]/gu,
    (hidden) => `⟨U+${hidden.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')}⟩`,
  );
}
