import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { codeOf } from '#base/errors.ts';

const fileSchema = z.object({
  version: z.literal(1),
  chainId: z.guid(),
  seq: z.int(),
  hash: z.string(),
  signature: z.string(),
});

export type Checkpoint = Omit<z.output<typeof fileSchema>, 'version'>;

function unlessMissing(error: unknown): undefined {
  if (codeOf(error) === 'ENOENT') return undefined;
  throw error;
}

/** Each chain's latest checkpoint, kept out of reach of someone who can only edit the database. */
export class CheckpointFiles {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  async chainIds(): Promise<string[]> {
    const names = (await readdir(this.#folder).catch(unlessMissing)) ?? [];
    return names
      .map((name) => name.replace(/\.json$/, ''))
      .filter((name) => z.guid().safeParse(name).success);
  }

  /** Undefined when there is none, and null when its file is damaged. */
  async read(chainId: string): Promise<Checkpoint | null | undefined> {
    const text = await readFile(this.#fileOf(chainId), 'utf8').catch(unlessMissing);
    if (text === undefined) return undefined;
    return Promise.try(() => fileSchema.parse(JSON.parse(text))).catch(() => null);
  }

  async write(checkpoint: Checkpoint): Promise<void> {
    const file = this.#fileOf(checkpoint.chainId);
    const draft = `${file}.${randomUUID()}.draft`;
    await mkdir(this.#folder, { recursive: true, mode: 0o700 });
    try {
      await writeFile(draft, `${JSON.stringify({ version: 1, ...checkpoint })}\n`, { flush: true });
      await rename(draft, file);
    } finally {
      await rm(draft, { force: true });
    }
  }

  /** Moves every checkpoint aside, the first time that it is given this id. */
  async retireOnce(id: string): Promise<void> {
    const retired = `${this.#folder}.before-${id}`;
    if (existsSync(retired)) return;
    await mkdir(this.#folder, { recursive: true, mode: 0o700 });
    await rename(this.#folder, retired);
  }

  #fileOf(chainId: string): string {
    return path.join(this.#folder, `${chainId}.json`);
  }
}
