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
    this.showShare(done / total, 'Downloaded', ` (${done} of ${total} pieces)`);
  }

  showShare(share: number, verb: string, detail = ''): void {
    const figures = `${Math.floor(100 * share)}%${detail}`;
    if (this.#stream.isTTY) {
      const bar = `[${'#'.repeat(Math.floor(BAR_WIDTH * share)).padEnd(BAR_WIDTH, '-')}] ${figures}`;
      if (bar !== this.#bar) this.#stream.write(CLEAR_LINE + bar);
      this.#bar = bar;
    } else if (Math.floor(PLAIN_STEPS * share) > this.#lastStep) {
      this.#lastStep = Math.floor(PLAIN_STEPS * share);
      this.#stream.write(`${verb} ${figures}\n`);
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
