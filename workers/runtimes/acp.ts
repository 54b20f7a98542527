import { Readable, Writable } from 'node:stream';
import { ndJsonStream, RequestError, type Stream } from '@agentclientprotocol/sdk/unstable';
import { confinementStatus, type ProcessTree } from '#base/confinement/index.ts';
import { codeOf, messageOf } from '#base/errors.ts';
import type { RuntimeOf } from '#core/agents/runtime.ts';
import { describeError, mcpUrlOf, Turn } from './acp-turn.ts';
import { follow, spawnLocal } from './local.ts';
import { LastingFailure, type Assignment } from './runtime.ts';

const MESSAGE_BYTES_MAX = 8_000_000;
const GREETING_WAIT_MS = 120_000;
/** To answer a cancel with its last usage. Shorter than what is left of a lease when its run is told to stop. */
const CANCEL_WAIT_MS = 1_500;
/** To save its session once its input has ended. */
const EXIT_WAIT_MS = 3_000;
/** Unconfined, a daemon that the program left behind can hold its output open for ever. */
const OUTPUT_WAIT_MS = 1_000;
const SIGN_IN_REQUIRED = -32_000;

function streamOf({ stdin, stdout }: ProcessTree): Stream {
  const output = Readable.toWeb(stdout) as ReadableStream<Uint8Array>;
  return ndJsonStream(Writable.toWeb(stdin), output, { maxMessageBytes: MESSAGE_BYTES_MAX });
}

const isCutOff = (error: unknown): boolean =>
  /^(EPIPE|ABORT_ERR|ERR_STREAM_)/.test(codeOf(error) ?? '') || /connection closed/i.test(messageOf(error));

function failureOf(error: RequestError): Error {
  if (error.code !== SIGN_IN_REQUIRED) return new Error(`The agent failed: ${describeError(error)}`);
  return new LastingFailure(
    `The agent has no model to use (${describeError(error)}). Name a provider and a model in its runtime, or sign it in.`,
  );
}

/** Runs one turn of a program that speaks the Agent Client Protocol on its standard input and output. */
export async function runAcp(assignment: Assignment, runtime: RuntimeOf<'acp'>): Promise<string> {
  const { log, signal } = assignment;
  using stack = new DisposableStack();
  const after = (ms: number, step: () => void): void =>
    void (stack.disposed || stack.use(setTimeout(step, ms)));
  // Stopping asks the agent to cancel. Killing follows, whether it does or not.
  const [stopping, killing] = [new AbortController(), new AbortController()];
  stopping.signal.addEventListener('abort', () => after(CANCEL_WAIT_MS, () => killing.abort()));
  signal.addEventListener('abort', () => stopping.abort(signal.reason));
  signal.throwIfAborted();

  const { available: isConfined } = await confinementStatus();
  const program = {
    command: runtime.command,
    args: runtime.args,
    env: { VIGIL_MCP_URL: mcpUrlOf(assignment) },
  };
  const tree = await spawnLocal({ ...assignment, signal: killing.signal }, program);
  const turn = new Turn(assignment, runtime, stopping);
  after(GREETING_WAIT_MS, () => {
    if (!turn.hasAnswered) stopping.abort(new LastingFailure('The command does not answer as an ACP agent.'));
  });
  const closeOutputs = (): void => [tree.stdout, tree.stderr].forEach((stream) => stream.destroy());
  const ended = Promise.all([
    follow(tree.stderr, 'err', log),
    tree.exited.finally(() => after(OUTPUT_WAIT_MS, closeOutputs)),
  ]);
  // It is awaited below, but saving the workspace can fail before then.
  ended.catch(() => undefined);

  const failure = await turn.take(streamOf(tree), isConfined).then(
    () => undefined,
    (error: unknown) => ({ error }),
  );
  turn.transcript.flush();
  tree.stdin.end();
  after(EXIT_WAIT_MS, () => killing.abort());
  const [lastErr, exit] = await ended.finally(() => turn.spend.finish());

  // A finished turn stands, even if its last cost spent the budget.
  if (!failure) return turn.transcript.lastLine;
  stopping.signal.throwIfAborted();
  if (failure.error instanceof RequestError) throw failureOf(failure.error);
  if (!isCutOff(failure.error)) throw failure.error;
  const how = exit.code === null ? `was ended by ${exit.signal}` : `exited with code ${exit.code}`;
  const when = turn.hasAnswered ? 'in the middle of its turn' : 'without answering as an ACP agent';
  throw new Error(`The command ${how} ${when}. ${lastErr}`.trim());
}
