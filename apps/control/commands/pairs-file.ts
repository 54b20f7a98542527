import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { z } from 'zod';
import { messageOf } from '#base/errors.ts';
import { describeBytes, describeCount } from '#connectors/recordings/limits.ts';
import { refuseLine, refuseSize } from '#connectors/recordings/problems.ts';
import type { Source } from '#connectors/recordings/text/bytes.ts';
import { readLines } from '#connectors/recordings/text/lines.ts';
import type { Side } from '#strategies/pairs/side.ts';

const PAIRS_MAX = 200_000;
const LINE_LENGTH_MAX = 1024 * 1024;
const FILE_LENGTH_MAX = 512 * 1024 * 1024;

const PIPE_BYTES_MAX = 64 * 1024 * 1024;

export interface PairLine {
  readonly line: number;
  readonly kalshi: Side;
  readonly polymarket: Side;
}

const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|UTC|[+-]\d\d(?::?\d\d)?)?)?$/i;
/** Seconds since 1970 stay below this for thousands of years, and milliseconds passed it in 1973. */
const SECONDS_MAX = 1e11;

/** A time with no zone is in UTC. Gives NaN for what is no time. */
function timeOf(given: string | number): number {
  if (typeof given === 'number' || /^\d{9,13}$/.test(given)) {
    const atMs = Number(given) < SECONDS_MAX ? Number(given) * 1_000 : Number(given);
    return atMs >= 1e11 && atMs < 1e14 ? atMs : NaN;
  }
  const [, date = '', clock = '00:00', zone = 'Z'] = ISO_TIME.exec(given.trim()) ?? [];
  const offset = /^[+-]/.test(zone) ? zone.replace(':', '').padEnd(5, '0').replace(/\d\d$/, ':$&') : 'Z';
  return z.iso.date().safeParse(date).success ? Date.parse(`${date}T${clock}${offset}`) : NaN;
}

const expecting = (what: string): { error: (issue: { input?: unknown }) => string } => ({
  error: ({ input }) => (input === undefined ? 'is missing' : `must be ${what}`),
});

const TIME = 'an ISO 8601 time, such as "2026-03-18T19:30:00Z"';

/** `close_time` and `CloseTime` are `closeTime`, so that a field spelt otherwise is not silently left out. */
function withFieldNames(...names: string[]): (given: unknown) => unknown {
  const byLetters = new Map(names.map((name) => [name.toLowerCase(), name]));
  return (given) =>
    typeof given === 'object' && given !== null && !Array.isArray(given)
      ? Object.fromEntries(
          Object.entries(given).map(([name, value]) => [
            byLetters.get(name.toLowerCase().replace(/[\s_-]/g, '')) ?? '',
            value,
          ]),
        )
      : given;
}

const sideSchema = z.preprocess(
  withFieldNames('id', 'title', 'rules', 'closeTime'),
  z
    .object(
      {
        id: z.union([z.string(), z.number()], expecting('text')),
        title: z.string(expecting('text')).nullable(),
        rules: z.string(expecting('text')).nullish(),
        closeTime: z
          .union([z.string(), z.number()], expecting(TIME))
          .nullish()
          .refine(
            (given) => given == null || given === '' || !Number.isNaN(timeOf(given)),
            `must be ${TIME}`,
          ),
      },
      expecting('an object with an id and a title'),
    )
    .transform(({ id, title, rules, closeTime }): Side => ({
      id: String(id).trim(),
      title: title ?? '',
      rules: rules ?? undefined,
      closeAtMs: closeTime == null || closeTime === '' ? undefined : timeOf(closeTime),
    })),
);

const pairSchema = z.preprocess(
  withFieldNames('kalshi', 'polymarket'),
  z.object(
    { kalshi: sideSchema, polymarket: sideSchema },
    expecting('an object with "kalshi" and "polymarket"'),
  ),
);

function parse(text: string, file: string, line: number): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const advice = /^\s*[[{]\s*$/.test(text)
      ? 'Write one whole pair on each line, as `jq -c` does'
      : messageOf(error);
    throw refuseLine(file, line, `it is not JSON. ${advice.replace(/\p{Cc}/gu, '?')}`);
  }
}

/** A pipe, such as `/dev/stdin`, can be read only once, so it is held whole. */
async function sourceOf(file: string): Promise<Source> {
  const found = await stat(file).catch(() => undefined);
  if (!found?.isFIFO()) return file;
  const bytes = Buffer.concat(await Array.fromAsync<Buffer>(createReadStream(file, { end: PIPE_BYTES_MAX })));
  if (bytes.length > PIPE_BYTES_MAX)
    throw refuseSize(file, `a pipe may hold ${describeBytes(PIPE_BYTES_MAX)}. Save it as a file`);
  return { name: file, bytes };
}

/** The pairs of a JSON Lines file, plain or gzipped. Blank lines are passed over. */
export async function* readPairs(file: string): AsyncGenerator<PairLine> {
  let [count, length] = [0, 0];
  for await (const { first, lines } of readLines(await sourceOf(file))) {
    for (const [index, text] of lines.entries()) {
      const line = first + index;
      if ((length += text.length + 1) > FILE_LENGTH_MAX)
        throw refuseSize(file, `it is larger than ${describeBytes(FILE_LENGTH_MAX)} unpacked. Split it`);
      if (text.length > LINE_LENGTH_MAX)
        throw refuseSize(`${file}, line ${line}`, `it is longer than ${describeBytes(LINE_LENGTH_MAX)}`);
      if (text.trim() === '') continue;
      if (++count > PAIRS_MAX)
        throw refuseSize(file, `it has more than ${describeCount(PAIRS_MAX)} pairs. Split it`);

      const { data, error } = pairSchema.safeParse(parse(text, file, line));
      if (error)
        throw refuseLine(
          file,
          line,
          `${error.issues[0]!.path.join('.') || 'it'} ${error.issues[0]!.message}`,
        );
      yield { line, ...data };
    }
  }
}
