/** Runs a read whenever asked, but one at a time and with a rest between, so answers never arrive out of order. */
export class Refresher {
  readonly #read: () => Promise<void>;
  readonly #restMs: number;
  #isBusy = false;
  #isWanted = false;
  #isStopped = false;

  /** `read` handles its own failures. */
  constructor(read: () => Promise<void>, restMs: number) {
    this.#read = read;
    this.#restMs = restMs;
  }

  request(): void {
    this.#isWanted = true;
    if (!this.#isBusy) void this.#work();
  }

  stop(): void {
    this.#isStopped = true;
  }

  async #work(): Promise<void> {
    this.#isBusy = true;
    while (this.#isWanted && !this.#isStopped) {
      this.#isWanted = false;
      await this.#read();
      await new Promise((resolve) => setTimeout(resolve, this.#restMs));
    }
    this.#isBusy = false;
  }
}
