export type Topic =
  | 'agent'
  | 'approval'
  | 'audit'
  | 'basket'
  | 'bet'
  | 'budget'
  | 'channel'
  | 'company'
  | 'cost'
  | 'desk'
  | 'feed'
  | 'fill'
  | 'forecast'
  | 'goal'
  | 'grant'
  | 'invitation'
  | 'machine'
  | 'market'
  | 'member'
  | 'message'
  | 'news'
  | 'note'
  | 'odds'
  | 'order'
  | 'pair'
  | 'person'
  | 'portfolio'
  | 'price'
  | 'proposal'
  | 'provider'
  | 'report'
  | 'review'
  | 'run'
  | 'series'
  | 'settlement'
  | 'signal'
  | 'skill'
  | 'strategy'
  | 'ticket'
  | 'token'
  | 'venue'
  | 'webhook'
  | 'workspace';

interface Follower {
  readonly topics: readonly Topic[];
  readonly onChange: () => void;
}

const followers = new Set<Follower>();

/** Gives the function that stops following. */
export function follow(topics: readonly Topic[], onChange: () => void): () => void {
  const follower = { topics, onChange };
  if (topics.length > 0) followers.add(follower);
  return () => void followers.delete(follower);
}

export function announce(changed: readonly string[]): void {
  for (const { topics, onChange } of followers)
    if (topics.some((topic) => changed.includes(topic))) onChange();
}

/** For when there is no telling what has changed. */
export function announceEverything(): void {
  for (const { onChange } of followers) onChange();
}
