import { sql, type Selectable, type SqlBool } from 'kysely';
import { sha256Hex } from '#base/crypto/hash.ts';
import type { Tables } from '#base/database/database.ts';
import { messageOf } from '#base/errors.ts';
import { repeat, type Stoppable } from '#base/repeat.ts';
import { systemActor } from '../actions/actor.ts';
import { makeChange, type Change } from '../actions/change.ts';
import { lockCompany } from '../companies/company.ts';
import type { Core } from '../core.ts';
import { runInWorkspace } from '../workspaces/run-in-workspace.ts';
import { ATTEMPTS_MAX, moveAndExplain } from './move.ts';
import { readTicket } from './ticket.ts';
import { VERIFICATIONS_TOPIC } from './verification.ts';

const AT_ONCE_MAX = 4;
const LEASE_MS = 15_000;
const EXCERPT_LENGTH_MAX = 2_000;

const leaseEnd = sql<Date>`now() + ${LEASE_MS} * interval '1 millisecond'`;

type Claim = Selectable<Tables['verifications']>;
type Verdict = Pick<Claim, 'summary' | 'output'> & { status: 'passed' | 'failed' };

/** It waits for the run that has the ticket's workspace, which could otherwise change the files under it. */
function claimNext({ db }: Core): Promise<Claim | undefined> {
  const next = db
    .selectFrom('verifications')
    .select('id')
    .where('finishedAt', 'is', null)
    .where(
      sql<SqlBool>`coalesce(lease_until < now(), true) and not exists (
        select from runs where runs.status = 'running' and runs.ticket_id = verifications.ticket_id
      )`,
    )
    .orderBy('id')
    .limit(1)
    .forUpdate()
    .skipLocked();
  return db
    .updateTable('verifications')
    .set((row) => ({ status: 'running', leaseUntil: leaseEnd, claims: row('claims', '+', 1) }))
    .where('id', '=', next)
    .returningAll()
    .executeTakeFirst();
}

async function setLease(
  { db }: Core,
  { id, claims }: Claim,
  leaseUntil: typeof leaseEnd | null,
): Promise<boolean> {
  const { numUpdatedRows } = await db
    .updateTable('verifications')
    .set({ leaseUntil })
    .where((row) => row.and({ id, claims, status: 'running' }))
    .executeTakeFirst();
  return numUpdatedRows > 0n;
}

async function runVerifier(core: Core, claim: Claim, stopped: AbortSignal): Promise<Verdict> {
  const { command, args, timeoutSeconds } = claim.verifier;
  const deadline = AbortSignal.timeout(timeoutSeconds * 1_000);
  try {
    const signal = AbortSignal.any([stopped, deadline]);
    const { code, output } = await runInWorkspace(core, claim, { command, args, signal });
    if (code === 0) return { status: 'passed', summary: 'It exited with code 0.', output };
    const how = deadline.aborted
      ? `did not finish in ${timeoutSeconds} s`
      : code === null
        ? 'was killed'
        : `exited with code ${code}`;
    return { status: 'failed', summary: `It ${how}.`, output };
  } catch (error) {
    return { status: 'failed', summary: `It could not run. ${messageOf(error)}`, output: '' };
  }
}

async function recordVerdict(
  change: Change,
  { id, claims, ticketId, depth }: Claim,
  verdict: Verdict,
): Promise<void> {
  await lockCompany(change);
  const { numUpdatedRows } = await change.db
    .updateTable('verifications')
    .set({ ...verdict, finishedAt: sql`now()` })
    .where((row) => row.and({ id, claims, status: 'running' }))
    .executeTakeFirst();
  if (numUpdatedRows === 0n) return;
  const { status, summary, output } = verdict;
  const data = { verificationId: id, status, summary, outputHash: sha256Hex(output) };
  change.record('tickets.verify', { subject: `ticket:${ticketId}`, data });

  const ticket = await readTicket(change, ticketId);
  if (ticket.status !== 'verifying') return;
  const cause = `verification:${id}`;
  if (status === 'passed') return moveAndExplain(change, ticket, { verified: true }, { depth, cause });
  const attempts = ticket.attempts + 1;
  const isSpent = attempts >= ATTEMPTS_MAX;
  const excerpt = output.slice(-EXCERPT_LENGTH_MAX).toWellFormed();
  const verdictLine = `The verifier failed. ${summary}${isSpent ? ` After ${attempts} attempts, the ticket is set aside.` : ''}`;
  const why = { comment: `${verdictLine}\n\n${excerpt}`.trim(), cause, depth, reason: 'verifier-failed' };
  return moveAndExplain(change, ticket, { status: isSpent ? 'blocked' : 'todo', attempts }, why);
}

async function verify(core: Core, claim: Claim, shutdown: AbortSignal): Promise<void> {
  const withdrawn = new AbortController();
  const renew = async (): Promise<void> => {
    if (!(await setLease(core, claim, leaseEnd).catch(() => true))) withdrawn.abort();
  };
  using stack = new DisposableStack();
  stack.use(setInterval(() => void renew(), LEASE_MS / 4));
  stack.defer(core.notifications.subscribe(VERIFICATIONS_TOPIC, () => void renew()));
  core.live.publish(claim.companyId, ['ticket']);

  const verdict = await runVerifier(core, claim, AbortSignal.any([withdrawn.signal, shutdown]));
  stack.dispose();
  // That Vigil stopped is no verdict on the work, so the next worker starts afresh.
  if (shutdown.aborted) await setLease(core, claim, null);
  else
    await makeChange(core, claim.companyId, systemActor('Verifier'), (change) =>
      recordVerdict(change, claim, verdict),
    );
}

/** Runs the verifiers of finished tickets. Any number of processes may, and one takes over from another that dies. */
export function startVerifiers(core: Core): Stoppable {
  const shutdown = new AbortController();
  const running = new Set<Promise<void>>();
  const loop = repeat(core.log, 'starting verifiers', 3_000, async () => {
    while (running.size < AT_ONCE_MAX && !shutdown.signal.aborted) {
      const claim = await claimNext(core);
      if (!claim) return;
      const work: Promise<void> = verify(core, claim, shutdown.signal)
        .catch((error: unknown) => core.log.warn({ err: error }, 'a verdict was not recorded'))
        .finally(() => {
          running.delete(work);
          loop.hurry();
        });
      running.add(work);
    }
  });
  const unsubscribe = core.notifications.subscribe(VERIFICATIONS_TOPIC, loop.hurry);
  return {
    async stop() {
      unsubscribe();
      shutdown.abort();
      await loop.stop();
      await Promise.all(running);
    },
  };
}
