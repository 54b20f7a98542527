import { readdir, realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import { codeOf, messageOf, Refusal } from '#base/errors.ts';
import { TokenPairs } from '../polymarket/tokens.ts';
import { Catalog } from './catalog.ts';
import { checkMap, type ColumnMap } from './csv/column-map.ts';
import { checkMapIsUsed } from './csv/find-table.ts';
import type { Context, Recording } from './formats/format.ts';
import { recognise, whyUnrecognised } from './formats/recognise.ts';
import { describeCount, limits } from './limits.ts';
import { refuseFile, refuseSize, type Warn } from './problems.ts';
import { describes, findMarketList, isListName, loadMarketList } from './tables/market-list.ts';
import { readOpening } from './text/opening.ts';

/** In a folder, a file named like this is expected to be a recording, so passing over it deserves a word. */
const RECORDING_NAME = /\.(jsonl|ndjson|csv|tsv)(\.gz)?$/i;
const FEW_RECORDINGS = 32;

export interface RecordingSet {
  /** Sorted by path, so the order in which they were given changes nothing. */
  readonly recordings: readonly Recording[];
  readonly context: Context;
  /** When each recording starts, once an inspection has found out. */
  readonly startsMs: Map<Recording, number>;
}

/** The recordings that the paths stand for, with what the lists of markets beside them say. */
export async function findRecordings(
  paths: readonly string[],
  map: ColumnMap,
  warn: Warn,
  kept?: Context['kept'],
): Promise<RecordingSet> {
  checkMap(map);
  const givenPaths = paths.map((name) => path.resolve(name)).sort();
  const byRealPath = new Map<string, Recording>();
  const take = async (given: string, found: readonly Recording[]): Promise<void> => {
    for (const recording of found) byRealPath.set(await realpath(recording.file), recording);
    checkCount(given, byRealPath.size);
  };
  for (const given of givenPaths) await take(given, await recordingsAt(given, map, warn));
  // Lists of markets, given alone, stand for the recordings that they describe.
  for (const list of byRealPath.size === 0 ? givenPaths : []) {
    await take(list, await recordingsIn(path.dirname(list), map, warn, (file) => describes(list, file)));
  }
  const files = new Set([...byRealPath.values()].map(({ file }) => file));
  const recordings = [...byRealPath.values()]
    .filter(({ mirrorOf }) => mirrorOf === undefined || !files.has(mirrorOf))
    .sort((a, b) => (a.file < b.file ? -1 : 1));

  if (!recordings[0]) throw new Refusal('invalid_input', 'No recording was given. Name a file or a folder.');
  if (recordings.every(({ tradesOnly }) => tradesOnly)) {
    throw refuseFile(recordings[0].file, 'it holds only trades. Give the file of its books as well');
  }

  const catalog = new Catalog();
  const headers = recordings.flatMap(({ columns }) => (columns ? [columns] : []));
  for (const file of await listsBeside(recordings.map((recording) => recording.file))) {
    const opening = await readOpening(file);
    if (recognise(file, opening, map)) continue;
    const table = findMarketList(file, opening, map);
    if (table) {
      await loadMarketList(file, table, catalog, warn);
      headers.push(table.header.columns);
    } else warn(`${file} is not used: it has no market, ticker, slug or condition_id column.`);
  }
  checkMapIsUsed(map, headers);
  const readSize = recordings.length <= FEW_RECORDINGS ? 'large' : 'small';
  return {
    recordings,
    startsMs: new Map(),
    context: {
      catalog,
      kept,
      tables: new Map(),
      tokens: new TokenPairs(),
      yesAssumed: new Set(),
      readSize,
      warn,
    },
  };
}

/** The lists of markets or pairs that describe any of the recordings. */
async function listsBeside(recordings: readonly string[]): Promise<string[]> {
  const lists: string[] = [];
  for (const [folder, inFolder] of Map.groupBy(recordings, (file) => path.dirname(file))) {
    const named = (await filesIn(folder)).filter(isListName);
    lists.push(...named.filter((list) => inFolder.some((file) => file !== list && describes(list, file))));
  }
  return lists;
}

async function recordingsAt(given: string, map: ColumnMap, warn: Warn): Promise<Recording[]> {
  const stats = await stat(given).catch((error: unknown) => {
    if (codeOf(error) === 'ENOENT')
      throw new Refusal('not_found', `${given}: there is no such file or folder.`);
    throw refuseFile(given, `it cannot be read (${messageOf(error)})`);
  });
  if (stats.isDirectory()) return recordingsIn(given, map, warn);
  if (!stats.isFile())
    throw refuseFile(given, 'it is a pipe or a device. Save the recording as a file first');

  const opening = await readOpening(given);
  const recording = recognise(given, opening, map);
  if (recording) return [recording];
  if (isListName(given)) return [];
  throw refuseFile(given, whyUnrecognised(opening, map));
}

async function recordingsIn(
  folder: string,
  map: ColumnMap,
  warn: Warn,
  isWanted = (_file: string): boolean => true,
): Promise<Recording[]> {
  const recordings: Recording[] = [];
  const passedOver: string[] = [];
  for (const file of (await filesIn(folder)).filter(isWanted)) {
    const isExpected = RECORDING_NAME.test(file) && !isListName(file);
    const opening = await readOpening(file).catch((error: unknown) => {
      // One enormous line is what any large JSON or binary file looks like.
      if (!isExpected && error instanceof Refusal && error.code === 'too_large') return [];
      throw error;
    });
    const recording = recognise(file, opening, map);
    if (recording) checkCount(folder, recordings.push(recording));
    else if (isExpected) passedOver.push(`${file} is not read: ${whyUnrecognised(opening, map)}`);
  }
  if (recordings.length === 0) {
    throw refuseFile(
      folder,
      ['there is no recording directly in this folder', ...passedOver.slice(0, 1)].join('. '),
    );
  }
  for (const reason of passedOver) warn(`${reason}.`);
  return recordings;
}

async function filesIn(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch((error: unknown) => {
    throw refuseFile(folder, `it cannot be read (${messageOf(error)})`);
  });
  const files: string[] = [];
  for (const entry of entries.filter(({ name }) => !name.startsWith('.'))) {
    const file = path.join(folder, entry.name);
    const target = entry.isSymbolicLink() ? await stat(file).catch(() => undefined) : entry;
    if (target?.isFile()) files.push(file);
  }
  return files.sort();
}

function checkCount(place: string, count: number): void {
  if (count <= limits.files) return;
  throw refuseSize(place, `at most ${describeCount(limits.files)} recordings can be read together`);
}
