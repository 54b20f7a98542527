import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { formatPrice, formatSize } from '#base/money/index.ts';
import { booksAfter, openRecordings } from './index.ts';

export const jsonLines = (frames) => frames.map((frame) => `${JSON.stringify(frame)}\n`).join('');

/** A folder with these files, for one test. A list stands for its JSON Lines. */
export function folderWith(files) {
  const folder = mkdtempSync(path.join(tmpdir(), 'vigil-recordings-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), Array.isArray(content) ? jsonLines(content) : content);
  }
  return folder;
}

export const fileWith = (content, name = 'tape') => path.join(folderWith({ [name]: content }), name);

export async function eventsIn(...paths) {
  return (await Array.fromAsync(openRecordings(paths))).flat();
}

/** Each book as `10@0.40 | 20@0.45`: bids, then asks, best first. */
export async function booksIn(place, messageCount) {
  const { books } = await booksAfter([place], messageCount);
  const side = (levels) =>
    levels.map(([price, size]) => `${formatSize(size)}@${formatPrice(price)}`).join(' ');
  return Object.fromEntries(
    [...books].map(([id, { bids, asks }]) => [id, `${side(bids)} | ${side(asks)}`.trim()]),
  );
}
