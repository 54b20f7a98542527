import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { entryPath } from '#base/entries.ts';
import { codeOf, messageOf, Refusal } from '#base/errors.ts';
import type { FeedDocument, ParsedFeed } from './parse-feed.ts';

const PARSE_MS_MAX = 10_000;
const HEAP_MB_MAX = 256;

/** Parses in a thread of its own: a small feed can take minutes to parse, and this process also trades. */
export async function parseApart(document: FeedDocument, timeoutMs = PARSE_MS_MAX): Promise<ParsedFeed> {
  const signal = AbortSignal.timeout(timeoutMs);
  const thread = new Worker(entryPath('parser-thread'), {
    workerData: document,
    env: {},
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: HEAP_MB_MAX },
  });
  try {
    const [parsed] = (await once(thread, 'message', { signal })) as [ParsedFeed];
    return parsed;
  } catch (error) {
    if (signal.aborted || codeOf(error) === 'ERR_WORKER_OUT_OF_MEMORY')
      throw new Refusal(
        'too_large',
        `The feed takes more than ${timeoutMs / 1_000} s or ${HEAP_MB_MAX} MB to parse.`,
      );
    throw new Refusal('invalid_input', messageOf(error), { cause: error });
  } finally {
    await thread.on('error', () => undefined).terminate();
  }
}
