import { mkdir, readdir, readFile, rename, writeFile } from 'node:fs/promises';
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

/** Each chain's latest checkpoint, kept out of reach of someone who can only edit the database. */
export class CheckpointFiles {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** By chain id. A damaged file gives null. */
  async readAll(): Promise<Map<string, Checkpoint | null>> {
    const names = await readdir(this.#folder).catch((error: unknown) => {
      if (codeOf(error) === 'ENOENT') return [];
      throw error;
    });
    const checkpoints = new Map<string, Checkpoint | null>();
    for (const name of names.filter((each) => /^[\da-f-]{36}\.json$/.test(each))) {
      const text = await readFile(path.join(this.#folder, name), 'utf8');
      const checkpoint = await Promise.try(() => fileSchema.parse(JSON.parse(text))).catch(() => null);
      checkpoints.set(path.basename(name, '.json'), checkpoint);
    }
    return checkpoints;
  }

  async write(checkpoint: Checkpoint): Promise<void> {
    const file = path.join(this.#folder, `${checkpoint.chainId}.json`);
    await mkdir(this.#folder, { recursive: true, mode: 0o700 });
    await writeFile(`${file}.new`, `${JSON.stringify({ version: 1, ...checkpoint })}\n`, { flush: true });
    await rename(`${file}.new`, file);
  }
}
