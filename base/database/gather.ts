import type { Db } from './database.ts';

const ASKS_MAX = 200;

interface Waiting {
  readonly ask: unknown;
  readonly answer: PromiseWithResolvers<unknown>;
}

const waitingByDb = new WeakMap<Db, Map<string, Waiting[]>>();

/**
 * Lets concurrent callers with one key share a statement. A lone caller's runs at once, and those who come
 * meanwhile go together in the next, so no answer is older than its question. `answerAll` must depend on
 * nothing but the key and the asks.
 */
export function gather<Ask, Answer>(
  db: Db,
  key: string,
  ask: Ask,
  answerAll: (asks: Ask[]) => Promise<Answer>,
): Promise<Answer> {
  const byKey = waitingByDb.get(db) ?? new Map<string, Waiting[]>();
  waitingByDb.set(db, byKey);
  const answer = Promise.withResolvers<unknown>();

  async function serve(queue: Waiting[]): Promise<void> {
    byKey.set(key, queue);
    while (queue.length > 0) {
      const group = queue.splice(0, ASKS_MAX);
      const answered = Promise.try(
        answerAll,
        group.map((each) => each.ask as Ask),
      );
      for (const each of group) each.answer.resolve(answered);
      // In an outage each group would wait out a timeout of its own, one after another.
      await answered.catch((error: unknown) => queue.splice(0).forEach((each) => each.answer.reject(error)));
    }
    byKey.delete(key);
  }

  const queue = byKey.get(key);
  if (queue) queue.push({ ask, answer });
  else void serve([{ ask, answer }]);
  return answer.promise as Promise<Answer>;
}

/** For a read that is the same for every caller. */
export const shareRead = <Answer>(db: Db, key: string, read: () => Promise<Answer>): Promise<Answer> =>
  gather(db, key, undefined, read);
