import { Doorbell } from '#base/doorbell.ts';
import { Refusal } from '#base/errors.ts';
import type { Context } from '#core/actions/action.ts';
import { verdictTopicOf } from '../engine/inbox.ts';

const VERDICT_WAIT_MS = 5_000;
const POLL_MS = 1_000;

export interface Queued {
  readonly id: string;
  /** False for a repeat, which may have been judged long ago. */
  readonly isNew: boolean;
}

/** Queues something, and waits outside any transaction until the engine has judged it. */
export async function awaitVerdict<Judged extends { status: string }>(
  context: Context,
  noun: string,
  enqueue: () => Promise<Queued>,
  read: (context: Context, queued: { id: string }) => Promise<Judged>,
): Promise<Judged> {
  const doorbell = new Doorbell();
  // The verdict can be announced before the insert's own reply is read.
  const heard: string[] = [];
  let queued: Queued | undefined;
  const unsubscribe = context.core.notifications.subscribe(verdictTopicOf(context.companyId), (ids) => {
    if (queued === undefined) heard.push(ids);
    else if (ids.includes(queued.id)) doorbell.ring();
  });
  try {
    const { id, isNew } = (queued = await enqueue());
    const deadline = Date.now() + VERDICT_WAIT_MS;
    if (isNew && !heard.some((ids) => ids.includes(id))) await doorbell.wait(POLL_MS);
    for (; ; await doorbell.wait(POLL_MS)) {
      const found = await read(context, { id });
      if (found.status !== 'queued') return found;
      if (Date.now() >= deadline) {
        throw new Refusal(
          'unavailable',
          `The ${noun} is stored, but not yet judged. Send it again with the same clientId for its verdict.`,
        );
      }
    }
  } finally {
    unsubscribe();
  }
}
