import { spawnConfined, type LocalCommand, type ProcessTree } from '#base/confinement/index.ts';
import type { Core } from '../core.ts';
import type { TicketKey } from './folders.ts';
import { openWorkspace, type Visit } from './open.ts';
import { admitLocalCode, watchUnconfined } from './unconfined.ts';

/**
 * The one way in which an agent's or a verifier's program starts: in the ticket's workspace if there is one, and
 * only where local code is allowed. The signal kills it, and `exited` waits until its work is saved.
 */
export async function spawnInWorkspace(
  core: Core,
  ticket: TicketKey | undefined,
  visit: Visit,
  command: Omit<LocalCommand, 'hiddenPaths'>,
): Promise<ProcessTree> {
  const { signal, say } = visit;
  const lack = await admitLocalCode(core);
  if (lack !== undefined) {
    say(
      `Vigil cannot confine this command, because ${lack}. It can reach all that Vigil can, the secret key and the database included.`,
    );
  }
  const opened = ticket && (await openWorkspace(core, ticket, visit));
  const tree = await spawnConfined({
    ...command,
    env: {
      LANG: 'C.UTF-8',
      ...(ticket && { VIGIL_TICKET_ID: ticket.ticketId }),
      ...opened?.env,
      ...command.env,
    },
    workspace: opened?.cwd ?? command.home,
    writableFolders: [...(command.writableFolders ?? []), ...(opened?.writableFolders ?? [])],
    readableFolders: [...(command.readableFolders ?? []), ...(opened?.readableFolders ?? [])],
    hiddenPaths: [core.dataDir],
  }).catch(async (error: unknown) => {
    await opened?.close();
    throw error;
  });
  if (lack !== undefined) watchUnconfined(core, tree, lack, say);
  if (signal.aborted) tree.kill();
  signal.addEventListener('abort', tree.kill);
  const exited = tree.exited.finally(() => {
    signal.removeEventListener('abort', tree.kill);
    return opened?.close();
  });
  return { ...tree, exited };
}
