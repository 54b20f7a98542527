import type { ProcessTree } from '#base/confinement/index.ts';
import type { RunLog } from '#core/runs/run-log.ts';
import { endingOf, type Ending } from '#core/workspaces/output.ts';
import { LastingFailure } from '../runtime.ts';
import type { CodingAgent, Happening } from './coding-agent.ts';
import { lineSink, transcribe } from './transcript.ts';

/** The id goes on a later command line, and the agent's shell can write to the program's output. */
const CONVERSATION_ID = /^\w[\w-]{0,99}$/;
/** A wrong key, model or request stays wrong. */
const LASTING_STATUSES = new Set([400, 401, 403, 404, 413, 422]);

export interface Attempt extends Ending {
  readonly began: boolean;
  readonly lastWords: string;
  readonly end: Extract<Happening, { kind: 'finished' | 'failed' }> | undefined;
}

function happeningsIn(agent: CodingAgent, line: string | undefined): Happening[] {
  if (line === undefined) return [{ kind: 'warned', text: 'A step was too long to be shown.' }];
  try {
    return agent.read(JSON.parse(line));
  } catch {
    return [{ kind: 'warned', text: line }];
  }
}

/** Follows a started program to its end, and writes its transcript. */
export async function attend(
  agent: CodingAgent,
  tree: ProcessTree,
  log: RunLog,
  onBegin: (conversationId: string) => void,
): Promise<Attempt> {
  let began = false;
  let lastWords = '';
  let end: Attempt['end'];
  const note = (happening: Happening): void => {
    if (happening.kind === 'said') lastWords = happening.text.trim() || lastWords;
    if (happening.kind === 'finished') end ??= happening;
    if (happening.kind === 'failed' && end?.kind !== 'failed') {
      end = happening;
      if (happening.goesOn) tree.kill();
    }
    if (happening.kind === 'began' && !began && CONVERSATION_ID.test(happening.conversationId)) {
      began = true;
      onBegin(happening.conversationId);
    }
    transcribe(log, happening);
  };
  const events = lineSink((line) => {
    for (const happening of happeningsIn(agent, line)) note(happening);
  });
  try {
    const ending = await endingOf({ ...tree, stdout: tree.stdout.setEncoding('utf8').pipe(events) }, log);
    return { ...ending, began, lastWords, end };
  } finally {
    tree.stdout.destroy();
  }
}

/** Gives the run's summary, or throws why it failed. An exit with code 0 is not enough: it must say that it is done. */
export function summaryOf(
  { title }: CodingAgent,
  { end, code, signal, lastErr, lastWords }: Attempt,
): string {
  if (end?.kind === 'failed') {
    const Failure = LASTING_STATUSES.has(end.status ?? 0) ? LastingFailure : Error;
    const what = end.status === undefined ? 'failed' : `could not call its model (${end.status})`;
    throw new Failure(`${title} ${what}: ${end.reason}`);
  }
  if (end && code === 0) return lastWords || 'It ended without a word.';
  const how = code === null ? `was ended by ${signal}` : `exited with code ${code}`;
  throw new Error(`${title} ${how}${end ? '' : ' before it had finished'}. ${lastErr}`.trim());
}
