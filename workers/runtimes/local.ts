import { confinementStatus, spawnConfined, type ProcessTree } from '#base/confinement/index.ts';
import { isLocal } from '#core/agents/runtime.ts';
import { writeSkills } from '#core/skills/delivery.ts';
import { homeFolder, makeFolder, workFolder } from '#core/workspaces/folders.ts';
import type { Assignment } from './runtime.ts';

export { follow, outcomeOf } from '#core/workspaces/output.ts';

export interface Workspace {
  /** Where the program starts: the ticket's workspace, or the home when the run has no ticket. */
  readonly cwd: string;
  /** The agent's own, which lasts from run to run. The agent may have left links in it. */
  readonly home: string;
}

export interface Program {
  readonly command: string;
  readonly args: readonly string[];
  /** Added to what every local program gets. */
  readonly env?: Readonly<Record<string, string>>;
  /** Where in its home the program looks for skills. */
  readonly skillsFolder?: string;
  /** Such as the folder that the program is installed in. */
  readonly readableFolders?: readonly string[];
}

/** The paths, which are the same inside the sandbox. `spawnLocal` fills the ticket's folder. */
export function workspaceFor({ machine, run: { actor, ticketId } }: Assignment): Workspace {
  const { companyId } = actor;
  const home = makeFolder(homeFolder(machine.dataDir, companyId, actor.id));
  return { home, cwd: ticketId ? makeFolder(workFolder(machine.dataDir, { companyId, ticketId })) : home };
}

/**
 * Starts a run's program, confined, and kills it when the run must stop. The caller ends its input, reads both of
 * its outputs and awaits `exited`, which includes saving the ticket's work.
 */
export async function spawnLocal(assignment: Assignment, program: Program): Promise<ProcessTree> {
  const { core, machine, run, log, signal } = assignment;
  const { actor, token, ticketId, runtime } = run;
  const { command, args, env, readableFolders, skillsFolder = '.vigil/skills' } = program;
  const confinement = await confinementStatus();
  if (!confinement.available) {
    log.append(
      'err',
      `Vigil cannot confine this command, because ${confinement.reason}. It can reach all that Vigil can, the secret key and the database included.`,
    );
  }
  const { cwd, home } = workspaceFor(assignment);
  const skills = await writeSkills({ db: core.db, companyId: actor.companyId }, actor.id, home, skillsFolder);
  const tree = await spawnConfined({
    command,
    args,
    env: {
      LANG: 'C.UTF-8',
      VIGIL_URL: `http://127.0.0.1:${machine.apiPort}`,
      VIGIL_TOKEN: token,
      VIGIL_COMPANY_ID: actor.companyId,
      VIGIL_AGENT_ID: actor.id,
      VIGIL_RUN_ID: actor.runId,
      ...(ticketId && { VIGIL_TICKET_ID: ticketId }),
      ...(skills > 0 && { VIGIL_SKILLS: `${home}/${skillsFolder}` }),
      ...env,
    },
    workspace: cwd,
    home,
    writableFolders: [home],
    readableFolders,
    hiddenPaths: [machine.dataDir],
    network: isLocal(runtime) && runtime.network,
    apiSocketPath: await machine.apiSocketPath(),
    apiPort: machine.apiPort,
  });
  if (signal.aborted) tree.kill();
  signal.addEventListener('abort', () => tree.kill());
  return tree;
}
