import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

type Saved<State> = { format?: unknown; state?: State } | null;

/** A simulator's memory between runs: JSON that may hold bigints. Without a path it keeps nothing. */
export class StateFile<State> {
  readonly #path: string | undefined;
  readonly #format: string;

  constructor(path: string | undefined, venue: string, version: number) {
    this.#path = path;
    this.#format = `${venue} simulator, version ${version}`;
  }

  load(): State | undefined {
    if (this.#path === undefined || !existsSync(this.#path)) return undefined;
    const advice = 'Move it away to start with new accounts.';
    let saved: Saved<State>;
    try {
      saved = JSON.parse(readFileSync(this.#path, 'utf8'), readBigint) as Saved<State>;
    } catch (cause) {
      throw new Error(`${this.#path} cannot be read as a simulator's state. ${advice}`, { cause });
    }
    if (saved?.format !== this.#format || saved.state === undefined) {
      throw new Error(`${this.#path} was not written by the ${this.#format}. ${advice}`);
    }
    return saved.state;
  }

  /** Synchronous and by rename, so that a killed process leaves the old state or the new, never half of one. */
  save(state: State): void {
    if (this.#path === undefined) return;
    mkdirSync(dirname(this.#path), { recursive: true, mode: 0o700 });
    const draft = `${this.#path}.draft`;
    writeFileSync(draft, JSON.stringify({ format: this.#format, state }, writeBigint), { mode: 0o600 });
    renameSync(draft, this.#path);
  }
}

function writeBigint(_key: string, value: unknown): unknown {
  return typeof value === 'bigint' ? { $bigint: value.toString() } : value;
}

function readBigint(_key: string, value: unknown): unknown {
  const isBigint = typeof value === 'object' && value !== null && '$bigint' in value;
  return isBigint ? BigInt(String(value.$bigint)) : value;
}
