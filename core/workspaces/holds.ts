import { once } from 'node:events';

// One process at a time has a data directory, so memory is enough to say who is using its folders.
const holders = new Map<string, Set<Promise<void>>>();

export const isHeld = (name: string): boolean => holders.has(name);

/** Marks something as in use, beside any other users, until the function that it gives is called. */
export function hold(name: string): () => void {
  const { promise, resolve } = Promise.withResolvers<void>();
  const held = holders.get(name) ?? new Set();
  holders.set(name, held.add(promise));
  return () => {
    if (held.delete(promise) && held.size === 0) holders.delete(name);
    resolve();
  };
}

/** Like `hold`, once its other users have let go. */
export async function holdAlone(name: string, signal?: AbortSignal): Promise<() => void> {
  for (let others = holders.get(name); others; others = holders.get(name)) {
    signal?.throwIfAborted();
    await Promise.race([...others, ...(signal ? [once(signal, 'abort')] : [])]);
  }
  return hold(name);
}

export async function inTurn<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
  const release = await holdAlone(name);
  return work().finally(release);
}

/** The name under which a ticket's folder is made, saved and removed, one at a time. */
export const turnOf = (folder: string): string => `${folder} upkeep`;
