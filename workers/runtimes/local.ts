import { accessSync, constants, lstatSync, mkdirSync, opendirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { ProcessTree } from '#base/confinement/index.ts';
import { isLocal } from '#core/agents/runtime.ts';
import { gatewayEnv } from '#core/meter/gateway-env.ts';
import { writeSkills } from '#core/skills/delivery.ts';
import { homeFolder, makeFolder, removeFolder, workFolder } from '#core/workspaces/folders.ts';
import { spawnInWorkspace } from '#core/workspaces/spawn.ts';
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
  /** For a program that is given no prompt. `VIGIL_BRIEFING` names the file that holds it. */
  readonly briefing?: string;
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

const BRIEFING_FILE = 'briefing.md';

/** The usual case, which needs no walk of a tree. */
function holdsOnly(folder: string, file: string): boolean {
  try {
    if (!lstatSync(folder).isDirectory()) return false;
    using entries = opendirSync(folder);
    const first = entries.readSync();
    accessSync(folder, constants.W_OK | constants.X_OK);
    return first?.name === file && first.isFile() && entries.readSync() === null;
  } catch {
    return false;
  }
}

/** Puts the run's briefing and the agent's skills in its home, and gives the variables that name them. */
async function deliver(
  { core, run: { actor } }: Assignment,
  home: string,
  { briefing, skillsFolder = '.vigil/skills' }: Program,
): Promise<Record<string, string>> {
  const env: Record<string, string> = {};
  if (briefing !== undefined) {
    const folder = path.join(home, '.vigil');
    // The agent may have left a link here, which would lead our write out of its home.
    if (!holdsOnly(folder, BRIEFING_FILE)) await removeFolder(folder);
    mkdirSync(folder, { recursive: true });
    env.VIGIL_BRIEFING = path.join(folder, BRIEFING_FILE);
    rmSync(env.VIGIL_BRIEFING, { force: true });
    writeFileSync(env.VIGIL_BRIEFING, briefing, { flag: 'wx' });
  }
  const skills = await writeSkills({ db: core.db, companyId: actor.companyId }, actor.id, home, skillsFolder);
  if (skills > 0) env.VIGIL_SKILLS = path.join(home, skillsFolder);
  return env;
}

/**
 * Starts a run's program, confined, and kills it when the run must stop. The caller ends its input, reads both of
 * its outputs and awaits `exited`, which includes saving the ticket's work.
 */
export async function spawnLocal(assignment: Assignment, program: Program): Promise<ProcessTree> {
  const { core, machine, run, log, signal } = assignment;
  const { actor, token, ticketId, runtime } = run;
  const { id, name, runId, companyId } = actor;
  const { home } = workspaceFor(assignment);
  const url = `http://127.0.0.1:${machine.apiPort}`;
  const visit = { author: { id, name, runId }, signal, say: (line: string): void => log.append('err', line) };
  return spawnInWorkspace(core, ticketId === null ? undefined : { companyId, ticketId }, visit, {
    command: program.command,
    args: program.args,
    env: {
      VIGIL_URL: url,
      VIGIL_TOKEN: token,
      VIGIL_COMPANY_ID: companyId,
      VIGIL_AGENT_ID: id,
      VIGIL_RUN_ID: runId,
      ...gatewayEnv(url, token, runtime),
      ...(await deliver(assignment, home, program)),
      ...program.env,
    },
    home,
    writableFolders: [home],
    readableFolders: program.readableFolders,
    network: isLocal(runtime) && runtime.network,
    apiSocketPath: await machine.apiSocketPath(),
    apiPort: machine.apiPort,
  });
}
