import { Refusal } from '#base/errors.ts';
import type { AgentActor } from '../actions/actor.ts';
import type { Core } from '../core.ts';
import { reserve, type Verdict, type Wanted } from './reserve.ts';
import { roomTopicOf } from './settle.ts';

const WAIT_MS_MAX = 60_000;
const POLL_MS = 1_000;
const WAITING_CALLS_MAX = 100;

/** A run's calls take turns, so however many it makes, it holds one database connection. */
const queues = new Map<string, { length: number; last: Promise<unknown> }>();

async function inTurn<Result>(runId: string, work: () => Promise<Result>): Promise<Result> {
  const queue = queues.get(runId) ?? { length: 0, last: Promise.resolve() };
  if (queue.length >= WAITING_CALLS_MAX)
    throw new Refusal('too_many', `A run may have ${WAITING_CALLS_MAX} model calls waiting.`);
  const turn = queue.last.then(work, work);
  queues.set(runId, Object.assign(queue, { length: queue.length + 1, last: turn }));
  try {
    return await turn;
  } finally {
    if (--queue.length === 0) queues.delete(runId);
  }
}

/** Reserves a call, waiting up to a minute for room that other calls hold. */
export function admit(
  core: Core,
  actor: AgentActor,
  wanted: Wanted,
  signal: AbortSignal,
): Promise<Exclude<Verdict, { kind: 'busy' }>> {
  const deadline = Date.now() + WAIT_MS_MAX;
  return inTurn(actor.runId, async () => {
    for (;;) {
      signal.throwIfAborted();
      if (core.closing.aborted) throw new Refusal('unavailable', 'Vigil is stopping.');
      using stack = new DisposableStack();
      const { promise: mayHaveRoom, resolve } = Promise.withResolvers<unknown>();
      stack.defer(core.notifications.subscribe(roomTopicOf(actor.companyId), resolve));
      const mayWait = Date.now() < deadline;
      const verdict = await reserve(core, actor, wanted, mayWait);
      if (verdict.kind !== 'busy') return verdict;
      if (!mayWait) throw new Refusal('too_many', 'Calls under way hold the rest of the budget. Try again.');
      stack.use(setTimeout(resolve, POLL_MS));
      await mayHaveRoom;
    }
  });
}
