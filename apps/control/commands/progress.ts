const BAR_WIDTH = 30;
const PLAIN_STEPS = 10;
const CLEAR_LINE = '\r\x1b[K';

/** A bar that is redrawn on a terminal, and anywhere else a plain line at each tenth of the way. */
export class Progress {
  readonly #stream: Pick<NodeJS.WriteStream, 'isTTY' | 'write'>;
  #bar = '';
  #lastStep = -1;

  constructor(stream: Pick<NodeJS.WriteStream, 'isTTY' | 'write'>) {
    this.#stream = stream;
  }

  show(done: number, total: number): void {
    const share = done / total;
    const figures = `${Math.floor(100 * share)}% (${done} of ${total} pieces)`;
    if (this.#stream.isTTY) {
      this.#bar = `[${'#'.repeat(Math.floor(BAR_WIDTH * share)).padEnd(BAR_WIDTH, '-')}] ${figures}`;
      this.#stream.write(CLEAR_LINE + this.#bar);
    } else if (Math.floor(PLAIN_STEPS * share) > this.#lastStep) {
      this.#lastStep = Math.floor(PLAIN_STEPS * share);
      this.#stream.write(`Downloaded ${figures}\n`);
    }
  }

  note(sentence: string): void {
    this.#stream.write(`${this.#bar && CLEAR_LINE}${sentence}\n${this.#bar}`);
  }

  end(): void {
    if (this.#bar) this.#stream.write('\n');
    this.#bar = '';
  }
}
