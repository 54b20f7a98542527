import { readdir, realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import { codeOf, messageOf, Refusal } from '#base/errors.ts';
import { TokenPairs } from '../polymarket/tokens.ts';
import { Catalog, isCatalogName } from './catalog.ts';
import type { Context, Recording } from './formats/format.ts';
import { recognise, whyUnrecognised } from './formats/recognise.ts';
import { describeCount, limits } from './limits.ts';
import { refuseFile, refuseSize, type Warn } from './problems.ts';
import { checkFitsInMemory, readOpening } from './text/opening.ts';

/** In a folder, a file named like this is expected to be a recording, so passing over it deserves a word. */
const RECORDING_NAME = /\.(jsonl|ndjson|csv|tsv)(\.gz)?$/i;
const FEW_RECORDINGS = 32;

export interface RecordingSet {
  /** Sorted by path, so the order in which they were given changes nothing. */
  readonly recordings: readonly Recording[];
  readonly context: Context;
}

/** The recordings that the paths stand for, with what the `markets.csv` beside them says. */
export async function findRecordings(paths: readonly string[], warn: Warn): Promise<RecordingSet> {
  const byRealPath = new Map<string, Recording>();
  for (const given of paths.map((name) => path.resolve(name)).sort()) {
    for (const recording of await recordingsAt(given, warn)) {
      byRealPath.set(await realpath(recording.file), recording);
    }
    checkCount(given, byRealPath.size);
  }
  const files = new Set([...byRealPath.values()].map(({ file }) => file));
  const recordings = [...byRealPath.values()]
    .filter(({ mirrorOf }) => mirrorOf === undefined || !files.has(mirrorOf))
    .sort((a, b) => (a.file < b.file ? -1 : 1));

  if (!recordings[0]) throw new Refusal('invalid_input', 'No recording was given. Name a file or a folder.');
  if (recordings.every(({ tradesOnly }) => tradesOnly)) {
    throw refuseFile(recordings[0].file, 'it holds only trades. Give the file of its books as well');
  }
  await checkFitsInMemory(recordings.filter(({ inMemory }) => inMemory).map(({ file }) => file));

  const catalog = new Catalog();
  for (const folder of new Set(recordings.map(({ file }) => path.dirname(file)))) {
    for (const file of (await filesIn(folder)).filter(isCatalogName)) {
      if (!recognise(file, await readOpening(file))) await catalog.load(file, warn);
    }
  }
  const readSize = recordings.length <= FEW_RECORDINGS ? 'large' : 'small';
  return {
    recordings,
    context: { catalog, tokens: new TokenPairs(), yesAssumed: new Set(), readSize, warn },
  };
}

async function recordingsAt(given: string, warn: Warn): Promise<Recording[]> {
  const stats = await stat(given).catch((error: unknown) => {
    if (codeOf(error) === 'ENOENT')
      throw new Refusal('not_found', `${given}: there is no such file or folder.`);
    throw refuseFile(given, `it cannot be read (${messageOf(error)})`);
  });
  if (stats.isDirectory()) return recordingsIn(given, warn);
  if (!stats.isFile())
    throw refuseFile(given, 'it is a pipe or a device. Save the recording as a file first');

  const opening = await readOpening(given);
  const recording = recognise(given, opening);
  if (recording) return [recording];
  if (isCatalogName(given)) return [];
  throw refuseFile(given, whyUnrecognised(opening));
}

async function recordingsIn(folder: string, warn: Warn): Promise<Recording[]> {
  const recordings: Recording[] = [];
  const passedOver: string[] = [];
  for (const file of await filesIn(folder)) {
    const isExpected = RECORDING_NAME.test(file) && !isCatalogName(file);
    const opening = await readOpening(file).catch((error: unknown) => {
      // One enormous line is what any large JSON or binary file looks like.
      if (!isExpected && error instanceof Refusal && error.code === 'too_large') return [];
      throw error;
    });
    const recording = recognise(file, opening);
    if (recording) checkCount(folder, recordings.push(recording));
    else if (isExpected) passedOver.push(`${file} is not read: ${whyUnrecognised(opening)}`);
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
