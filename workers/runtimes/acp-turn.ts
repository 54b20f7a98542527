import { setImmediate as nextTick } from 'node:timers/promises';
import * as acp from '@agentclientprotocol/sdk/unstable';
import { messageOf } from '#base/errors.ts';
import type { RuntimeOf } from '#core/agents/runtime.ts';
import { briefingFor, briefingText } from '#core/briefing/briefing.ts';
import manifest from '../../package.json' with { type: 'json' };
import { choosePermission } from './acp-permission.ts';
import { findSession, keepSession, type KeptSession } from './acp-sessions.ts';
import { ReportedSpend } from './acp-spend.ts';
import { Transcript } from './acp-transcript.ts';
import { workspaceFor } from './local.ts';
import { relayMcp } from './mcp-relay.ts';
import { LastingFailure, type Assignment } from './runtime.ts';

const { agent: agentMethods, client: clientMethods } = acp.methods;

const RELAY = `(${relayMcp.toString()})(() => ({ url: process.env.VIGIL_MCP_URL, token: process.env.VIGIL_TOKEN }))`;

const unfinished: Partial<Record<acp.StopReason, string>> = {
  max_tokens: 'The agent stopped at its limit of tokens.',
  max_turn_requests: 'The agent stopped at its limit of model calls.',
  refusal: 'The agent refused to go on.',
  cancelled: 'The agent cancelled its own turn.',
};

export const mcpUrlOf = ({ machine, run }: Assignment): string =>
  `http://127.0.0.1:${machine.apiPort}/api/v1/companies/${run.actor.companyId}/mcp`;

/** Every agent must take a server over standard input and output. HTTP is an option. */
function vigilServer(assignment: Assignment, { mcpCapabilities }: acp.AgentCapabilities): acp.McpServer {
  const [url, { token }] = [mcpUrlOf(assignment), assignment.run];
  if (mcpCapabilities?.http)
    return {
      type: 'http',
      name: 'vigil',
      url,
      headers: [{ name: 'Authorization', value: `Bearer ${token}` }],
    };
  const env = Object.entries({ VIGIL_MCP_URL: url, VIGIL_TOKEN: token }).map(([name, value]) => ({
    name,
    value,
  }));
  return { name: 'vigil', command: process.execPath, args: ['-e', RELAY], env };
}

/** Agents put the cause of an internal error in its data. */
export function describeError(error: unknown): string {
  const data = error instanceof acp.RequestError && error.data ? ` ${JSON.stringify(error.data)}` : '';
  return messageOf(error) + data;
}

/** One prompt to an ACP agent, in the ticket's session. */
export class Turn {
  readonly transcript: Transcript;
  readonly spend: ReportedSpend;
  readonly #assignment: Assignment;
  readonly #runtime: RuntimeOf<'acp'>;
  readonly #stopping: AbortController;
  /** Set once the prompt is on its way. What comes before is the replay of earlier turns. */
  #sessionId: string | undefined;
  #earlierTotal: acp.Cost | undefined;
  #hasAnswered = false;

  constructor(assignment: Assignment, runtime: RuntimeOf<'acp'>, stopping: AbortController) {
    this.#assignment = assignment;
    this.#runtime = runtime;
    this.#stopping = stopping;
    this.transcript = new Transcript(assignment.log);
    this.spend = new ReportedSpend(assignment, (why) => stopping.abort(why));
  }

  get hasAnswered(): boolean {
    return this.#hasAnswered;
  }

  /** It offers no files and no terminal: those would be the worker's own, outside the sandbox. */
  take(stream: acp.Stream, isConfined: boolean): Promise<void> {
    return acp
      .client({ name: 'vigil' })
      .onNotification(clientMethods.session.update, ({ params }) => this.#onUpdate(params))
      .onRequest(clientMethods.session.requestPermission, ({ params }) => {
        const option = this.#stopping.signal.aborted ? undefined : choosePermission(params, isConfined);
        const verdict = option?.kind.startsWith('allow') ? 'Allowed' : 'Refused';
        this.transcript.note(`${verdict}: ${params.toolCall.title ?? params.toolCall.toolCallId}`);
        return {
          outcome: option ? { outcome: 'selected', optionId: option.optionId } : { outcome: 'cancelled' },
        };
      })
      .connectWith(stream, (agent) => this.#converse(agent));
  }

  #onUpdate({ sessionId, update }: acp.SessionNotification): void {
    const total = update.sessionUpdate === 'usage_update' ? update.cost : undefined;
    if (this.#sessionId === undefined) this.#earlierTotal = total ?? this.#earlierTotal;
    if (sessionId !== this.#sessionId) return;
    if (total) this.spend.noteTotal(total);
    this.transcript.add(update);
  }

  async #converse(agent: acp.ClientContext): Promise<void> {
    const { core, run } = this.#assignment;
    const { signal } = this.#stopping;
    const { protocolVersion, agentCapabilities = {} } = await agent.request(agentMethods.initialize, {
      protocolVersion: acp.PROTOCOL_VERSION,
      clientInfo: { name: 'vigil', version: manifest.version },
    });
    this.#hasAnswered = true;
    if (protocolVersion !== acp.PROTOCOL_VERSION)
      throw new LastingFailure(`The agent speaks version ${protocolVersion} of ACP, and Vigil version 1.`);

    const sessionId = await this.#openSession(agent, agentCapabilities);
    const text = briefingText(await briefingFor(core, run));
    signal.throwIfAborted();
    signal.addEventListener('abort', () => {
      agent.notify(agentMethods.session.cancel, { sessionId }).catch(() => undefined);
    });
    this.#sessionId = sessionId;
    const { stopReason, usage } = await agent
      .request(agentMethods.session.prompt, { sessionId, prompt: [{ type: 'text', text }] })
      // The library hands over a response sooner than the updates that came before it.
      .finally(nextTick);
    if (usage) this.spend.noteTokens(usage);
    if (stopReason !== 'end_turn')
      throw new Error(unfinished[stopReason] ?? `The agent stopped: ${stopReason}.`);
  }

  async #openSession(agent: acp.ClientContext, capabilities: acp.AgentCapabilities): Promise<string> {
    const { cwd } = workspaceFor(this.#assignment);
    const kept = await findSession(this.#assignment, this.#runtime);
    const withTools = async <Result>(
      open: (place: acp.NewSessionRequest) => Promise<Result>,
    ): Promise<Result> => {
      try {
        return await open({ cwd, mcpServers: [vigilServer(this.#assignment, capabilities)] });
      } catch (error) {
        // Some, such as OpenClaw, take MCP servers only from their own settings.
        if (!(error instanceof acp.RequestError && /mcp/i.test(describeError(error)))) throw error;
        this.transcript.note(`The agent took no MCP server from Vigil: ${describeError(error)}`);
        return open({ cwd, mcpServers: [] });
      }
    };

    const { loadSession, sessionCapabilities } = capabilities;
    const method = loadSession
      ? agentMethods.session.load
      : sessionCapabilities?.resume && agentMethods.session.resume;
    if (kept && method) {
      const problem = await withTools((place) =>
        agent.request(method, { ...place, sessionId: kept.sessionId }),
      )
        .finally(nextTick)
        .then(() => this.#carryOn(kept), describeError);
      this.transcript.note(problem ? `Starting a new session: ${problem}` : "Resuming the ticket's session.");
      if (!problem) return kept.sessionId;
    }
    const { sessionId } = await withTools((place) => agent.request(agentMethods.session.new, place));
    await keepSession(this.#assignment, this.#runtime, sessionId);
    return sessionId;
  }

  /** Some programs count on from a session's total and some start again, and only a restated total tells which. */
  #carryOn({ hasReportedCost }: KeptSession): string | undefined {
    if (this.#earlierTotal) this.spend.startFrom(this.#earlierTotal);
    else if (hasReportedCost) return 'the agent did not say what the old one has cost so far.';
    return undefined;
  }
}
