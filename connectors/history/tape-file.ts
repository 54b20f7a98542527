import { closeSync, fdatasyncSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { syncFolder } from '#base/data-dir/durable-file.ts';
import { codeOf, messageOf, Refusal } from '#base/errors.ts';

export function refuseWrite(place: string, error: unknown): Refusal {
  return new Refusal('invalid_input', `${place} cannot be written (${messageOf(error)}).`);
}

/** A new gzip file that grows by whole members, so that it can be read at any moment. */
export class TapeFile {
  readonly path: string;
  readonly #descriptor: number;
  #pending = '';
  #failure: Refusal | undefined;

  /** `out` is the file itself if it ends in `.gz`, and otherwise a folder for a file named after the time. */
  constructor(out: string, nowMs: number) {
    const name = `${new Date(nowMs).toISOString().replaceAll(/[:.]/g, '-')}.jsonl.gz`;
    this.path = path.resolve(/\.gz$/i.test(out) ? out : path.join(out, name));
    try {
      mkdirSync(path.dirname(this.path), { recursive: true });
      this.#descriptor = openSync(this.path, 'ax');
      syncFolder(path.dirname(this.path));
    } catch (error) {
      if (codeOf(error) !== 'EEXIST' || (error as NodeJS.ErrnoException).syscall !== 'open')
        throw refuseWrite(this.path, error);
      throw new Refusal('conflict', `${this.path} already exists. Give --out another name, or a folder.`);
    }
  }

  add(line: string): void {
    this.#pending += line;
  }

  flush(): void {
    // More data after half a member would spoil a file that still reads up to there.
    if (this.#failure) throw this.#failure;
    if (this.#pending === '') return;
    try {
      writeFileSync(this.#descriptor, gzipSync(this.#pending));
      fdatasyncSync(this.#descriptor);
      this.#pending = '';
    } catch (error) {
      throw (this.#failure = refuseWrite(this.path, error));
    }
  }

  close(): void {
    closeSync(this.#descriptor);
  }
}
