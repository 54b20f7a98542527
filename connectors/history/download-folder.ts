import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { syncFolder } from '#base/data-dir/durable-file.ts';
import { lockDataDir } from '#base/data-dir/lock.ts';
import { Refusal } from '#base/errors.ts';
import type { Plan } from './plan.ts';
import { refuseWrite } from './tape-file.ts';

const PLAN_VERSION = 1;

const digestOf = (text: string): string => createHash('sha256').update(text).digest('hex');

/** Safe on any file system. The digest keeps apart ids that differ only in case or punctuation. */
const nameOf = (marketId: string): string =>
  `${marketId.replaceAll(/[^\w-]/g, '-').slice(0, 80)}-${digestOf(marketId).slice(0, 8)}`;

/** One recording for each finished market, and work in progress in a hidden folder. A file is whole or absent. */
export class DownloadFolder {
  readonly path: string;
  readonly #work: string;
  readonly #unlock: () => void;

  constructor(out: string) {
    this.path = path.resolve(out);
    this.#work = path.join(this.path, '.download');
    try {
      mkdirSync(this.path, { recursive: true });
      if (!existsSync(this.#planFile) && readdirSync(this.path).some((name) => !name.startsWith('.')))
        throw new Refusal(
          'invalid_input',
          `${this.path} holds other files. Give --out a new or empty folder.`,
        );
      mkdirSync(this.#work, { recursive: true });
      this.#unlock = lockDataDir(this.#work);
    } catch (error) {
      if (!(error instanceof Refusal)) throw refuseWrite(this.path, error);
      if (error.code !== 'conflict') throw error;
      throw new Refusal('conflict', `Another vigil history is writing to ${this.path}.`);
    }
  }

  get #planFile(): string {
    return path.join(this.#work, 'plan.json');
  }

  readPlan(): Plan | undefined {
    if (!existsSync(this.#planFile)) return undefined;
    try {
      const saved = JSON.parse(readFileSync(this.#planFile, 'utf8')) as Record<string, unknown>;
      const isSound = saved.version === PLAN_VERSION && saved.digest === digestOf(JSON.stringify(saved.plan));
      if (isSound) return saved.plan as Plan;
    } catch {
      // Refused below, like any other change to it.
    }
    const problem = 'is damaged, or comes from another version of Vigil';
    throw new Refusal('invalid_input', `${this.#planFile} ${problem}. Download to another --out.`);
  }

  savePlan(plan: Plan): void {
    const saved = { version: PLAN_VERSION, digest: digestOf(JSON.stringify(plan)), plan };
    this.#save(this.#planFile, [Buffer.from(JSON.stringify(saved))]);
  }

  fileOf(marketId: string): string {
    return path.join(this.path, `${nameOf(marketId)}.jsonl.gz`);
  }

  has(marketId: string, piece?: number): boolean {
    if (existsSync(this.fileOf(marketId))) return true;
    return piece !== undefined && existsSync(this.#pieceFile(marketId, piece));
  }

  savePiece(marketId: string, piece: number, lines: string): void {
    this.#save(this.#pieceFile(marketId, piece), lines === '' ? [] : [gzipSync(lines)]);
  }

  /** Joins a market's pieces between its first and last lines, and tells whether any of them held anything. */
  finish(marketId: string, pieceCount: number, opening: string, ending: string): boolean {
    const files = Array.from({ length: pieceCount }, (_, piece) => this.#pieceFile(marketId, piece));
    const pieces = files.map((file) => readFileSync(file));
    this.#save(this.fileOf(marketId), [gzipSync(opening), ...pieces, gzipSync(ending)]);
    for (const file of files) rmSync(file);
    return pieces.some(({ length }) => length > 0);
  }

  close(): void {
    this.#unlock();
  }

  #pieceFile(marketId: string, piece: number): string {
    return path.join(this.#work, `${nameOf(marketId)}.${piece}`);
  }

  #save(file: string, chunks: readonly Buffer[]): void {
    const draft = path.join(this.#work, 'draft');
    try {
      writeFileSync(draft, Buffer.concat(chunks), { flush: true });
      renameSync(draft, file);
      syncFolder(path.dirname(file));
    } catch (error) {
      throw refuseWrite(file, error);
    }
  }
}
