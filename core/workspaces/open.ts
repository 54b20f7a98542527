import { rename } from 'node:fs/promises';
import path from 'node:path';
import type { Selectable } from 'kysely';
import type { Tables } from '#base/database/database.ts';
import { messageOf, Refusal } from '#base/errors.ts';
import { newId } from '#base/ids.ts';
import { systemActor } from '../actions/actor.ts';
import { makeChange } from '../actions/change.ts';
import type { Core } from '../core.ts';
import { createCheckout, foldersOf, identityOf, readMark, writeMark } from './checkout.ts';
import type { Author, Checkout } from './checkout.ts';
import { hasFiles, makeFolder, removeFolder, ticketFolder, workFolder, type TicketKey } from './folders.ts';
import { hold, holdAlone, inTurn, turnOf } from './holds.ts';
import { branchOf, fetchBase, repositoryFor, storeFolder } from './repository.ts';
import { saveWork } from './save.ts';

type Branch = Pick<Selectable<Tables['ticketBranches']>, 'source' | 'base' | 'head'>;

export interface Visit {
  /** Left out for a verifier, whose writes are not saved. */
  readonly author?: Author;
  readonly signal: AbortSignal;
  /** Tells whoever reads the run's log. */
  readonly say: (line: string) => void;
}

export interface OpenWorkspace {
  readonly cwd: string;
  readonly env: Readonly<Record<string, string>>;
  readonly writableFolders: readonly string[];
  readonly readableFolders: readonly string[];
  /** Call it when the program's last process is gone. It saves the work, and never throws. */
  readonly close: () => Promise<void>;
}

function readBranch({ db }: Core, { ticketId }: TicketKey): Promise<Branch | undefined> {
  return db
    .selectFrom('ticketBranches')
    .select(['source', 'base', 'head'])
    .where('ticketId', '=', ticketId)
    .executeTakeFirst();
}

async function startBranch(core: Core, ticket: TicketKey, signal: AbortSignal): Promise<Branch | undefined> {
  const source = (await repositoryFor(core.db, ticket))?.source;
  // A ticket that began before there was a repository keeps its files.
  if (!source || (await hasFiles(workFolder(core.dataDir, ticket)))) return undefined;
  const { companyId, ticketId } = ticket;
  const base = await fetchBase(core.dataDir, ticket, source, { pinned: undefined, signal });
  await makeChange(core, companyId, systemActor('Workspaces'), async (change) => {
    const started = await change.db
      .insertInto('ticketBranches')
      .values({ companyId, ticketId, source: JSON.stringify(source), base, head: base })
      .onConflict((conflict) => conflict.doNothing())
      .returning('ticketId')
      .executeTakeFirst();
    const data = { url: source.url, branch: branchOf(ticketId), base };
    if (started) change.record('workspaces.branch', { subject: `ticket:${ticketId}`, data });
  });
  return readBranch(core, ticket);
}

/** Makes this machine's folder match the database, and gives its checkout if the ticket has a branch. */
async function prepare(core: Core, ticket: TicketKey, { signal, say }: Visit): Promise<Checkout | undefined> {
  const folder = makeFolder(ticketFolder(core.dataDir, ticket));
  const [saved, mark] = await Promise.all([readBranch(core, ticket), readMark(folder)]);
  const isCurrent = mark !== undefined && mark.head === saved?.head;
  if (!isCurrent && (mark || saved)) {
    const mayHoldWork = mark ? mark.unsavedBy !== undefined : await hasFiles(path.join(folder, 'work'));
    if (mayHoldWork) {
      const aside = `${folder}-aside-${newId()}`;
      await rename(folder, aside);
      say(`The ticket's branch has moved on since this machine had it. What was here is now in ${aside}.`);
    } else await removeFolder(folder);
  }
  const branch = saved ?? (await startBranch(core, ticket, signal));
  if (!branch) return undefined;

  const { source, base } = branch;
  const checkout = { ...ticket, folder, base, store: storeFolder(core.dataDir, ticket.companyId, source) };
  if (isCurrent) return checkout;
  await fetchBase(core.dataDir, ticket, source, { pinned: base, signal });
  const latest = await core.db
    .selectFrom('ticketBranches')
    .select(['head', 'bundle'])
    .where('ticketId', '=', ticket.ticketId)
    .executeTakeFirstOrThrow();
  await createCheckout(checkout, latest);
  return checkout;
}

/** Saves what is marked as unsaved, and gives the head that the database then has. */
async function settle(core: Core, checkout: Checkout, say: Visit['say']): Promise<string> {
  const { head, unsavedBy } = (await readMark(checkout.folder))!;
  if (!unsavedBy) return head;
  const saved = await saveWork(core, checkout, head, unsavedBy);
  if (saved.problem) say(saved.problem);
  return saved.head;
}

/** Readies a ticket's workspace for a program. In a worktree, one agent waits until another has finished. */
export async function openWorkspace(core: Core, ticket: TicketKey, visit: Visit): Promise<OpenWorkspace> {
  const { author, signal, say } = visit;
  const folder = ticketFolder(core.dataDir, ticket);
  using stack = new DisposableStack();
  stack.defer(hold(folder));
  const checkout = await inTurn(turnOf(folder), () => prepare(core, ticket, visit)).catch(
    (cause: unknown) => {
      throw new Refusal('unavailable', `The ticket's workspace could not be made. ${messageOf(cause)}`, {
        cause,
      });
    },
  );
  if (checkout && author) {
    stack.defer(await holdAlone(`${folder} author`, signal));
    await inTurn(turnOf(folder), async () => {
      // What a crash left is saved first, under the name of the agent that wrote it.
      const head = await settle(core, checkout, () => {});
      await writeMark(folder, { head, unsavedBy: author });
    });
  }
  const cwd = makeFolder(workFolder(core.dataDir, ticket));
  const held = stack.move();
  return {
    cwd,
    env: checkout && author ? identityOf(author) : {},
    ...(checkout ? foldersOf(checkout) : { writableFolders: [], readableFolders: [] }),
    async close() {
      if (checkout && author) {
        await inTurn(turnOf(folder), () => settle(core, checkout, say)).catch((error: unknown) =>
          core.log.warn({ err: error }, "a ticket's work could not be saved"),
        );
      }
      held.dispose();
      core.live.publish(ticket.companyId, ['workspace']);
    },
  };
}
