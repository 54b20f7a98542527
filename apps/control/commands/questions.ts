import { createInterface, type Interface } from 'node:readline';
import { Writable } from 'node:stream';
import { Refusal } from '#base/errors.ts';
import { harmless } from './terminal.ts';

/** Asks on standard error, and reads answers that are typed or piped. With `takesDefaults` it asks nothing. */
export class Questions implements Disposable {
  readonly #terminal: Interface | undefined;
  readonly #lines: AsyncIterator<string> | undefined;
  #isMuted = false;

  constructor(takesDefaults: boolean) {
    if (takesDefaults) return;
    const output = new Writable({
      write: (chunk: Buffer, _encoding, done): void => {
        if (!this.#isMuted) process.stderr.write(chunk);
        done();
      },
    });
    this.#terminal = createInterface({
      input: process.stdin,
      output,
      terminal: process.stdin.isTTY,
      historySize: 0,
    });
    this.#lines = this.#terminal[Symbol.asyncIterator]();
  }

  [Symbol.dispose](): void {
    this.#terminal?.close();
  }

  async ask(question: string, usual = '', { secret = false } = {}): Promise<string> {
    if (!this.#terminal) return usual;
    const prompt = harmless(`${question}${usual === '' ? '' : ` [${secret ? 'as set' : usual}]`}: `);
    this.#terminal.setPrompt(prompt);
    process.stderr.write(prompt);
    this.#isMuted = secret;
    const answer = await this.#lines!.next();
    this.#isMuted = false;
    if (secret || !process.stdin.isTTY) process.stderr.write('\n');
    if (answer.done)
      throw new Refusal('invalid_input', 'The answers ended early. With --yes, nothing is asked.');
    return answer.value.trim() || usual;
  }

  /** At a terminal, a refused answer is asked for again. */
  async untilAccepted<Result>(step: () => Promise<Result>): Promise<Result> {
    for (;;) {
      try {
        return await step();
      } catch (error) {
        const mayRetry = this.#terminal && process.stdin.isTTY && !process.stdin.isPaused();
        if (!mayRetry || !(error instanceof Refusal)) throw error;
        console.error(harmless(error.message));
      }
    }
  }
}
