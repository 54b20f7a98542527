import { createHash } from 'node:crypto';
import type { Core } from '../core.ts';
import type { StartedRun } from './lifecycle.ts';
import type { LogLine } from './run.ts';

const LINES_MAX = 5_000;
const CHARACTERS_MAX = 1_000_000;
export const LINE_LENGTH_MAX = 8_000;
const WRITE_DELAY_MS = 200;

const PIECE = new RegExp(`.{1,${LINE_LENGTH_MAX}}`, 'gsu');

/** A run's transcript, stored in batches while it runs. Past its limits it notes that and keeps no more. */
export class RunLog {
  readonly #core: Core;
  readonly #run: StartedRun;
  readonly #hash = createHash('sha256');
  #unwritten: LogLine[] = [];
  #lines = 0;
  #characters = 0;
  #ended = false;
  #timer: NodeJS.Timeout | undefined;
  #writing = Promise.resolve();

  constructor(core: Core, run: StartedRun) {
    this.#core = core;
    this.#run = run;
  }

  get isFull(): boolean {
    return this.#lines >= LINES_MAX || this.#characters >= CHARACTERS_MAX;
  }

  /** Text that Postgres accepts, without the run's token: whoever may read a log must not act as its agent. */
  storable(printed: string): string {
    return printed.replaceAll(this.#run.token, '[VIGIL_TOKEN]').replaceAll('\0', '\uFFFD').toWellFormed();
  }

  /** A long line is stored as several. */
  append(stream: LogLine['stream'], printed: string): void {
    if (this.#ended) return;
    for (const piece of this.storable(printed).match(PIECE) ?? ['']) {
      this.#ended = this.isFull;
      const text = this.#ended ? 'The log is full, so the rest is not kept.' : piece;
      this.#characters += text.length;
      this.#hash.update(`${stream} ${text}\n`);
      this.#unwritten.push({ line: ++this.#lines, at: new Date(), stream, text });
      if (this.#ended) break;
    }
    this.#timer ??= setTimeout(() => void this.#write(), WRITE_DELAY_MS);
  }

  /** Stores what is left, and gives the hash of the whole transcript. */
  async close(): Promise<string> {
    this.#ended = true;
    await this.#write();
    return this.#hash.digest('hex');
  }

  #write(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#writing = this.#writing.then(async () => {
      const lines = this.#unwritten.splice(0);
      if (lines.length === 0) return;
      const { db, live, log } = this.#core;
      try {
        const rows = lines.map((line) => ({ ...line, runId: this.#run.actor.runId }));
        await db
          .insertInto('runLogLines')
          .values(rows)
          .onConflict((conflict) => conflict.doNothing())
          .execute();
        live.publish(this.#run.actor.companyId, ['run']);
      } catch (error) {
        this.#unwritten = [...lines, ...this.#unwritten];
        log.warn({ err: error }, "a run's log could not be stored");
      }
    });
    return this.#writing;
  }
}
