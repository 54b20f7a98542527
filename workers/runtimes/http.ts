import { z } from 'zod';
import { Doorbell } from '#base/doorbell.ts';
import { messageOf, Refusal, unlessConflict } from '#base/errors.ts';
import type { GuardedReply } from '#base/guarded-fetch/index.ts';
import { makeChange } from '#core/actions/change.ts';
import { validate } from '#core/actions/validate.ts';
import type { RuntimeOf } from '#core/agents/runtime.ts';
import type { RunEnding } from '#core/runs/lifecycle.ts';
import { findOutcome, reportFields, reportTopicOf, takeReport, type Outcome } from '#core/webhooks/report.ts';
import { newSecret, readSigning } from '#core/webhooks/secret.ts';
import { deliver, startData, type Receiver } from './http-delivery.ts';
import { LastingFailure, type Assignment } from './runtime.ts';

/** A notification can be lost. */
const POLL_MS = 2_000;
/** Shorter than what is left of a lease when its run is told to stop. */
const STOP_TIMEOUT_MS = 1_500;
const EXCERPT_LENGTH_MAX = 300;
const PASSING_STATUSES = new Set([408, 409, 425, 429]);

const excerptOf = (body: Buffer): string =>
  body
    .toString()
    .slice(0, EXCERPT_LENGTH_MAX)
    .replaceAll(/[\s\0]+/g, ' ')
    .trim()
    .toWellFormed();

/** Anything but a JSON object is the summary of a success, since many receivers answer only "ok". */
function fieldsOf(body: Buffer): object {
  const text = body.toString().trim();
  if (!text.startsWith('{')) return { summary: excerptOf(body) };
  return JSON.parse(text) as object;
}

/** Keeps the report in a reply, unless the receiver has already sent one by its callback. */
async function takeReply({ core, run: { actor }, log }: Assignment, body: Buffer): Promise<void> {
  try {
    const fields = fieldsOf(body);
    const ignored = Object.keys(fields).filter((name) => !Object.hasOwn(reportFields, name));
    if (ignored.length > 0)
      log.append(
        'err',
        `These fields of the reply are ignored: ${ignored.join(', ').slice(0, EXCERPT_LENGTH_MAX)}`,
      );
    const report = validate(z.object(reportFields), fields);
    await unlessConflict(
      makeChange(core, actor.companyId, actor, (change) => takeReport(change, actor, report)),
    );
  } catch (error) {
    if (!(error instanceof Refusal || error instanceof SyntaxError)) throw error;
    // Trying again would spend again, with that cost unread too.
    throw new LastingFailure(`The webhook's reply cannot be read: ${error.message}`);
  }
}

function failureOf({ status, body }: GuardedReply): Error {
  const isLasting = status < 500 && !PASSING_STATUSES.has(status);
  const message = `The webhook answered ${status}. ${excerptOf(body)}`.trim();
  return isLasting ? new LastingFailure(message) : new Error(message);
}

async function awaitCallback({ core, run: { actor }, signal }: Assignment): Promise<void> {
  using stack = new DisposableStack();
  const bell = new Doorbell();
  stack.defer(core.notifications.subscribe(reportTopicOf(actor.runId), bell.ring));
  signal.addEventListener('abort', bell.ring);
  // A database that stays away ends the run through its lease.
  while (!signal.aborted && !(await findOutcome(core.db, actor.runId).catch(() => undefined)))
    await bell.wait(POLL_MS);
  signal.throwIfAborted();
}

async function start(assignment: Assignment, receiver: Receiver): Promise<void> {
  const { run, log, signal } = assignment;
  const data = await startData(assignment);
  // The run's own deadline comes first.
  const timeoutMs = (run.timeoutSeconds + 1) * 1_000;
  const reply = await deliver(receiver, { type: 'run.start', data, timeoutMs, signal }).catch(
    (error: unknown) => {
      throw error instanceof Refusal && error.code !== 'unavailable'
        ? new LastingFailure(error.message)
        : error;
    },
  );
  log.append('out', `${reply.url.host} answered ${reply.status}.`);
  if (reply.status >= 300) throw failureOf(reply);
  await (reply.status === 202 ? awaitCallback(assignment) : takeReply(assignment, reply.body));
}

/** The run's token no longer works, so the reply to this is the receiver's last way to say what it spent. */
async function tellToStop(assignment: Assignment, receiver: Receiver): Promise<void> {
  const { run, log, signal } = assignment;
  const data = { runId: run.actor.runId, reason: (signal.reason as RunEnding).summary };
  try {
    const reply = await deliver(receiver, { type: 'run.stop', data, timeoutMs: STOP_TIMEOUT_MS });
    log.append('out', `Told to stop, ${reply.url.host} answered ${reply.status}.`);
    if (reply.status === 200) await takeReply(assignment, reply.body);
  } catch (error) {
    log.append('err', `Telling the webhook to stop failed: ${messageOf(error)}`);
  }
}

function summaryOf({ status, summary }: Outcome, { log }: Assignment): string {
  if (summary !== '') log.append('out', summary);
  if (status === 'failed') throw new Error(`The agent reported a failure. ${summary}`.trim());
  return summary;
}

/** Hands a run to a program elsewhere, which reports in its reply or later by a callback. */
export async function runHttp(assignment: Assignment, runtime: RuntimeOf<'http'>): Promise<string> {
  const { core, run, log, signal } = assignment;
  const { companyId, id, runId } = run.actor;
  const signing = await readSigning({ core, db: core.db, companyId }, id);
  if (!signing)
    log.append('err', "No webhook secret has been made, so the receiver cannot check this run's signature.");
  const receiver = { runtime, secrets: signing?.secrets ?? [newSecret()] };

  const failure = await start(assignment, receiver).then(
    () => undefined,
    (error: unknown) => ({ error }),
  );
  // A report stands, whatever came after it: its own cost may be what paused the agent.
  const outcome = await findOutcome(core.db, runId);
  if (outcome) return summaryOf(outcome, assignment);
  if (signal.aborted) await tellToStop(assignment, receiver);
  throw failure?.error;
}
