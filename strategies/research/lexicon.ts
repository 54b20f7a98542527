/** Each entry is one term. A lone word takes its regular endings, and `a/b/c` lists every form. */
const termsByScore: readonly (readonly [score: number, terms: string])[] = [
  [
    2,
    `approve approval breakthrough clinch dominate landslide ratify soar succeed success surge triumph
     victory win/wins/won/winning beat/beats/beaten/beating flawless`,
  ],
  [
    1,
    `advance ahead boost climb confident encourage endorse favour favor favourable favorable gain healthy
     improve improvement optimistic progress promising rally rebound recover upbeat upgrade
     rise/rises/rose/risen/rising strong/stronger strengthen grow/grows/grew/grown/growing/growth`,
  ],
  [
    -1,
    `concern decline delay dispute doubt doubtful downgrade hurt injure injury postpone setback shortage
     stall struggle threaten trouble warn worry worsen fall/falls/fell/fallen/falling weak/weaker weaken
     drop/drops/dropped/dropping slip/slips/slipped/slipping slow`,
  ],
  [
    -2,
    `abandon bankrupt bankruptcy collapse crash disaster disqualify fail failure plunge reject suspend veto
     cancel/cancels/cancelled/canceled/cancelling/canceling/cancellation lose/loses/lost/losing
     scrap/scraps/scrapped withdraw/withdraws/withdrew/withdrawn`,
  ],
];

function formsOf(term: string): string[] {
  if (term.includes('/')) return term.split('/');
  if (term.endsWith('e')) return [term, `${term}s`, `${term}d`, `${term.slice(0, -1)}ing`];
  if (/[^aeiou]y$/.test(term))
    return [term, `${term.slice(0, -1)}ies`, `${term.slice(0, -1)}ied`, `${term}ing`];
  return [term, /(s|sh|ch|o)$/.test(term) ? `${term}es` : `${term}s`, `${term}ed`, `${term}ing`];
}

function wordsOf(terms: string): ReadonlySet<string> {
  return new Set(terms.split(' ').flatMap(formsOf));
}

/** Every form of every scored word. */
export const scoredWords: ReadonlyMap<string, { readonly term: string; readonly score: number }> = new Map(
  termsByScore.flatMap(([score, terms]) =>
    terms.split(/\s+/).flatMap((term) => formsOf(term).map((form) => [form, { term, score }] as const)),
  ),
);

export const negations = wordsOf('no/not/never/nor/neither/without/cannot/unlikely/unable avoid avert deny');

export const hedges = wordsOf('may/might/could/if/possibly/reportedly/unconfirmed rumour rumor');
