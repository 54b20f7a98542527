import { Refusal } from '#base/errors.ts';
import { pause } from '#base/repeat.ts';
import type { Context } from '#core/actions/action.ts';
import { verdictTopicOf } from '../engine/inbox.ts';

const VERDICT_WAIT_MS = 5_000;
const POLL_MS = 1_000;

/** Waits, outside any transaction, until the engine has judged what was queued. */
export async function awaitVerdict<Judged extends { status: string }>(
  context: Context,
  noun: string,
  id: string,
  read: (context: Context, queued: { id: string }) => Promise<Judged>,
): Promise<Judged> {
  const judged = new AbortController();
  const unsubscribe = context.core.notifications.subscribe(verdictTopicOf(context.companyId), (ids) => {
    if (ids.includes(id)) judged.abort();
  });
  try {
    for (const deadline = Date.now() + VERDICT_WAIT_MS; ; await pause(POLL_MS, judged.signal)) {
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
