import { generateText, type LanguageModelUsage, type ToolSet } from 'ai';
import { sha256Hex } from '#base/crypto/hash.ts';
import type { RuntimeOf } from '#core/agents/runtime.ts';
import { briefingFor, briefingText } from '#core/briefing/briefing.ts';
import { inline } from '#core/briefing/quote.ts';
import { connect, type Connection } from './model/connect.ts';
import { Conversation } from './model/conversation.ts';
import { faultOf } from './model/faults.ts';
import { answerCalls, isMalformed, toolSetFor } from './model/tool-calls.ts';
import type { Assignment } from './runtime.ts';

const STEPS_MAX = 30;
const OUTPUT_TOKENS_MAX = 8_192;
const CALL_MS_MAX = 300_000;
/** A call is given up just before the run's deadline, so that a silent provider is named as the cause. */
const DEADLINE_MARGIN_MS = 500;
/** Of one call, after a 429 or a 5xx. The SDK waits as long as the provider asks, or else 2 and then 4 seconds. */
const CALL_RETRIES_MAX = 2;
/** Steps in a row. The model is told of each, and often mends it. */
const MALFORMED_STEPS_MAX = 3;

type Reply = Awaited<ReturnType<typeof generateText<ToolSet>>>;

// The SDK would print its warnings on the server's terminal. They go to the run's log.
globalThis.AI_SDK_LOG_WARNINGS = false;

async function ask(
  { run, signal }: Assignment,
  provider: string,
  request: Connection & Conversation['prompt'] & { tools: ToolSet },
): Promise<Reply> {
  const limitMs = Math.max(0, Math.min(CALL_MS_MAX, run.deadlineMs - DEADLINE_MARGIN_MS - Date.now()));
  const silence = new AbortController();
  const timer = setTimeout(() => silence.abort(), limitMs);
  try {
    return await generateText({
      ...request,
      maxOutputTokens: OUTPUT_TOKENS_MAX,
      maxRetries: CALL_RETRIES_MAX,
      abortSignal: AbortSignal.any([signal, silence.signal]),
    });
  } catch (error) {
    if (!silence.signal.aborted) throw faultOf(error, provider);
    const when =
      limitMs < CALL_MS_MAX ? "before the run's deadline" : `within ${CALL_MS_MAX / 1_000} seconds`;
    throw new Error(`The provider ${provider} did not answer ${when}.`, { cause: error });
  } finally {
    clearTimeout(timer);
  }
}

function tokensOf({ inputTokens = 0, outputTokens = 0, inputTokenDetails }: LanguageModelUsage): string {
  const cached = inputTokenDetails.cacheReadTokens ? ` (${inputTokenDetails.cacheReadTokens} cached)` : '';
  return `${inputTokens} tokens in${cached}, ${outputTokens} out`;
}

function logReply({ log }: Assignment, step: number, { usage, text, warnings = [] }: Reply): void {
  log.append('out', `Step ${step}: ${tokensOf(usage)}`);
  if (step === 1) for (const warning of warnings) log.append('err', `Warning: ${JSON.stringify(warning)}`);
  // Set apart, so that a model cannot write what reads as a tool's call or its result.
  for (const line of text.split(/[\n\r\u2028\u2029]/)) if (line.trim() !== '') log.append('out', `│ ${line}`);
}

function checkWhole({ finishReason, usage }: Reply): void {
  // Even a call that can be read may have lost its last fields.
  if (finishReason === 'length') {
    throw new Error(`The model's reply was cut off after ${usage.outputTokens ?? 'too many'} tokens.`);
  }
  if (finishReason === 'content-filter') throw new Error("The provider withheld the model's reply.");
  if (finishReason === 'error') throw new Error('The provider broke off its reply with an error.');
}

/** Calls the model, and the tools that it asks for, until it answers in words alone. */
export async function runModel(assignment: Assignment, runtime: RuntimeOf<'model'>): Promise<string> {
  const { core, run, log } = assignment;
  const { provider, model, stepsMax = STEPS_MAX } = runtime;
  const connection = await connect(core, run.actor, runtime);
  const tools = await toolSetFor(assignment);
  const briefing = await briefingFor(core, run);
  const conversation = new Conversation(briefing);
  log.append('out', `${model} at ${provider}, with ${Object.keys(tools).length} tools`);
  log.append('out', `Briefing: sha256 ${sha256Hex(briefingText(briefing))}`);

  let malformed = { steps: 0, tool: '' };
  for (let step = 1; step <= stepsMax; step++) {
    const reply = await ask(assignment, provider, { ...connection, ...conversation.prompt, tools });
    logReply(assignment, step, reply);
    checkWhole(reply);
    const { toolCalls } = reply;
    if (toolCalls.length === 0) {
      if (malformed.steps === 0) return reply.text.trim() || 'It ended without a word.';
      throw new Error(`The model sent a malformed call to ${malformed.tool}, and did not mend it.`);
    }

    const results = await answerCalls(assignment, toolCalls);
    const bad = toolCalls.find(isMalformed);
    malformed = bad ? { steps: malformed.steps + 1, tool: inline(bad.toolName) } : { steps: 0, tool: '' };
    if (malformed.steps >= MALFORMED_STEPS_MAX) {
      throw new Error(
        `The model sent malformed tool calls ${malformed.steps} times in a row, last to ${malformed.tool}.`,
      );
    }
    const said = reply.responseMessages.filter(({ role }) => role === 'assistant');
    const dropped = conversation.add(said, results);
    if (dropped > 0) log.append('out', `To make room, its ${dropped} oldest tool results were dropped.`);
  }
  throw new Error(`The model had not finished after ${stepsMax} steps, which is its limit.`);
}
