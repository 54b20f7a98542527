const SLOTS = 32;
const WAITING_PER_COMPANY_MAX = 64;
/** After this a wake is offered again, perhaps to a worker that has room. */
const WAIT_MS_MAX = 2_000;

interface Waiter {
  readonly companyId: string;
  readonly answer: (hasSlot: boolean) => void;
}

/**
 * One queue's room for runs in one process. A company gets another slot only while it holds fewer than are free,
 * so alone it has half of them, and however busy it is, the next company finds room.
 */
export class FairSlots {
  readonly #held = new Map<string, number>();
  readonly #waiting = new Set<Waiter>();
  #free = SLOTS;
  #isClosed = false;

  /** Gives false if it has to be turned away. */
  take(companyId: string): Promise<boolean> {
    if (this.#isClosed || this.waitingOf(companyId) >= WAITING_PER_COMPANY_MAX) return Promise.resolve(false);
    return new Promise((resolve) => {
      const answer = (hasSlot: boolean): void => {
        clearTimeout(impatience);
        this.#waiting.delete(waiter);
        resolve(hasSlot);
      };
      const waiter = { companyId, answer };
      const impatience = setTimeout(answer, WAIT_MS_MAX, false);
      this.#waiting.add(waiter);
      this.#share();
    });
  }

  release(companyId: string): void {
    this.#count(companyId, -1);
    this.#share();
  }

  waitingOf(companyId: string): number {
    return [...this.#waiting].filter((waiter) => waiter.companyId === companyId).length;
  }

  close(): void {
    this.#isClosed = true;
    for (const { answer } of this.#waiting) answer(false);
  }

  #heldBy(companyId: string): number {
    return this.#held.get(companyId) ?? 0;
  }

  #count(companyId: string, change: 1 | -1): void {
    this.#held.set(companyId, this.#heldBy(companyId) + change);
    this.#free -= change;
  }

  #share(): void {
    const neediestFirst = [...this.#waiting].toSorted(
      (a, b) => this.#heldBy(a.companyId) - this.#heldBy(b.companyId),
    );
    for (const { companyId, answer } of neediestFirst) {
      if (this.#heldBy(companyId) >= this.#free) continue;
      this.#count(companyId, 1);
      answer(true);
    }
  }
}
