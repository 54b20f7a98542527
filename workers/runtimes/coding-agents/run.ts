import { realpathSync } from 'node:fs';
import path from 'node:path';
import { findExecutable, isExecutable } from '#base/confinement/find-executable.ts';
import { sha256Hex } from '#base/crypto/hash.ts';
import type { RuntimeOf } from '#core/agents/runtime.ts';
import { briefingFor, briefingText } from '#core/briefing/briefing.ts';
import {
  confirmConversation,
  findConversation,
  saveConversation,
  ticketsInConversation,
} from '#core/conversations/conversations.ts';
import { gatewayUrls } from '#core/meter/gateway-env.ts';
import { spawnLocal, workspaceFor } from '../local.ts';
import { LastingFailure, type Assignment } from '../runtime.ts';
import { attend, summaryOf, type Attempt } from './attend.ts';
import type { CodingAgent } from './coding-agent.ts';
import { conversationFolder, keepConversations, writeFiles } from './folder.ts';

/** Looks on Vigil's own PATH, since these programs are mostly installed in someone's home. */
function locate({ title, command: usual, npmPackage }: CodingAgent, command = usual): string {
  const isPath = path.isAbsolute(command);
  const found = isPath ? command : findExecutable(command);
  if (found !== undefined && isExecutable(found)) return found;
  throw new LastingFailure(
    `${title} is not installed: ${command} is not ${isPath ? 'an executable file' : "on Vigil's PATH"}. ` +
      `Install it with "npm install -g ${npmPackage}", or give its full path as the runtime's command.`,
  );
}

/** Gives a coding agent one turn, in the conversation of its run's ticket. */
export async function runCodingAgent(
  assignment: Assignment,
  { kind, provider, model, command: given }: RuntimeOf<'claude-code' | 'codex'>,
  agent: CodingAgent,
): Promise<string> {
  const { core, machine, run, log, signal } = assignment;
  const { actor, ticketId } = run;
  const command = locate(agent, given);
  const { home } = workspaceFor(assignment);
  const folder = path.join(home, conversationFolder(ticketId));
  const vigilUrl = `http://127.0.0.1:${machine.apiPort}`;
  // One provider cannot read the sealed reasoning that another left in a conversation.
  const program = JSON.stringify([kind, provider, model]);
  const key =
    ticketId === null ? undefined : { companyId: actor.companyId, agentId: actor.id, ticketId, program };
  const [briefing, earlierId, keptTickets] = await Promise.all([
    briefingFor(core, run),
    key && findConversation(core.db, key),
    ticketsInConversation(core.db, actor.id),
  ]);
  log.append('out', `${agent.title}, with ${model} at ${provider}`);
  log.append('out', `Briefing: sha256 ${sha256Hex(briefingText(briefing))}`);

  async function attempt(resumeId: string | undefined): Promise<Attempt> {
    const { args, env, files } = agent.launch({
      model,
      instructions: briefing.instructions,
      gateway: gatewayUrls(vigilUrl),
      mcpUrl: `${vigilUrl}/api/v1/companies/${actor.companyId}/mcp`,
      folder,
      resumeId,
    });
    await keepConversations(home, resumeId ? keptTickets : keptTickets.filter((id) => id !== ticketId));
    await writeFiles(folder, files);
    const tree = await spawnLocal(assignment, {
      command,
      args,
      env,
      skillsFolder: `${conversationFolder(ticketId)}/skills`,
      readableFolders: agent.foldersOf?.(realpathSync(command)),
    });
    tree.stdin.end(resumeId && agent.keepsFirstInstructions ? briefingText(briefing) : briefing.situation);
    let saved: Promise<void> | undefined;
    const outcome = await attend(agent, tree, log, (id) => {
      log.append('out', resumeId ? "It resumes the ticket's conversation." : 'It begins a conversation.');
      saved =
        key &&
        saveConversation(core.db, key, id).catch((err: unknown) =>
          core.log.warn({ err }, 'a conversation could not be saved'),
        );
    });
    await saved;
    return outcome;
  }

  let outcome = await attempt(earlierId);
  // Its files are on another worker's machine, or damaged. Nothing has been spent yet.
  if (earlierId && !outcome.began && !signal.aborted) {
    log.append('err', "The ticket's conversation could not be resumed.");
    outcome = await attempt(undefined);
  }
  const summary = summaryOf(agent, outcome);
  if (key) await confirmConversation(core.db, key);
  return summary;
}
