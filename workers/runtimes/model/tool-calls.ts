import { InvalidToolInputError, jsonSchema, tool } from 'ai';
import type { ToolResultPart, ToolSet, TypedToolCall } from 'ai';
import { callTool, toolsFor } from '#core/actions/tools.ts';
import { inline, quote, shorten } from '#core/briefing/quote.ts';
import type { Assignment } from '../runtime.ts';

export const CALLS_PER_STEP_MAX = 25;
export const RESULT_LENGTH_MAX = 20_000;
/** All of one step's results share this, so that a single step cannot fill the conversation. */
const STEP_RESULTS_LENGTH_MAX = 80_000;
const LOGGED_LENGTH_MAX = 2_000;

export type ToolCall = TypedToolCall<ToolSet>;

/** They have no `execute`, because the SDK would run a step's calls all at once and hide those to unknown tools. */
export async function toolSetFor({ core, run: { actor } }: Assignment): Promise<ToolSet> {
  const tools = await toolsFor(core, { caller: actor, companyId: actor.companyId });
  return Object.fromEntries(
    tools.map(({ name, description, inputSchema }) => [
      name,
      tool({ description, inputSchema: jsonSchema(inputSchema as object), strict: false }),
    ]),
  );
}

/** A call to an unknown tool is well formed: it is refused, and audited, like any other that is not allowed. */
export const isMalformed = ({ invalid, error, input }: ToolCall): boolean =>
  (invalid === true && InvalidToolInputError.isInstance(error)) ||
  typeof input !== 'object' ||
  Array.isArray(input);

async function outcomeOf(
  { core, run: { actor } }: Assignment,
  call: ToolCall,
  place: number,
): Promise<{ ok: boolean; text: string }> {
  if (place >= CALLS_PER_STEP_MAX) {
    return { ok: false, text: `Not done: make at most ${CALLS_PER_STEP_MAX} calls in one step.` };
  }
  if (isMalformed(call)) return { ok: false, text: 'Not done: its arguments must be one JSON object.' };
  const result = await callTool(
    core,
    { caller: actor, companyId: actor.companyId },
    call.toolName,
    call.input,
  );
  return result.ok
    ? { ok: true, text: JSON.stringify(result.output ?? null) }
    : { ok: false, text: `Refused (${result.error.code}): ${result.error.message}` };
}

/** Performs a step's calls in the order given. */
export async function answerCalls(
  assignment: Assignment,
  calls: readonly ToolCall[],
): Promise<ToolResultPart[]> {
  const { log, signal } = assignment;
  const share = Math.floor(STEP_RESULTS_LENGTH_MAX / Math.min(calls.length, CALLS_PER_STEP_MAX));
  const lengthMax = Math.min(RESULT_LENGTH_MAX, share);
  const results: ToolResultPart[] = [];
  for (const [place, call] of calls.entries()) {
    signal.throwIfAborted();
    const { toolCallId, toolName } = call;
    log.append('out', shorten(`→ ${inline(toolName)} ${JSON.stringify(call.input)}`, LOGGED_LENGTH_MAX));
    const { ok, text } = await outcomeOf(assignment, call, place);
    log.append(ok ? 'out' : 'err', shorten(`← ${text}`, LOGGED_LENGTH_MAX));
    const hint =
      text.length > lengthMax ? '\nIt was cut short. Ask for less at once, such as with a lower limit.' : '';
    const value = quote(`tool ${toolName}`, shorten(text, lengthMax)) + hint;
    results.push({
      type: 'tool-result',
      toolCallId,
      toolName,
      output: { type: 'text', value },
    });
  }
  return results;
}
