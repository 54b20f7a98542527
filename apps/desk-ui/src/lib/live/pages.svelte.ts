import type { Page } from '../api/types.ts';
import type { Topic } from './changes.ts';
import { LiveQuery, type QueryOptions } from './query.svelte.ts';

interface PagesOptions extends QueryOptions {
  readonly size?: number;
  /** While this is true the rows stay as they are, so that one can be read. */
  readonly isHeld?: () => boolean;
}

/** A live list that shows one page at a time, so that a long history never weighs on the browser. */
export class LivePages<Item> {
  readonly query: LiveQuery<Page<Item>>;
  readonly #filter: () => string | undefined;
  #place = $state.raw<{ filter: string | undefined; cursors: string[] }>();

  constructor(
    topics: readonly Topic[],
    read: (paging: { limit: number; cursor: string | undefined }) => Promise<Page<Item>>,
    { size = 50, key, restMs, isHeld }: PagesOptions = {},
  ) {
    this.#filter = () => JSON.stringify(key?.());
    this.query = new LiveQuery<Page<Item>>(
      topics,
      async (previous) => {
        const page = await read({ limit: size, cursor: this.#cursors.at(-1) });
        return previous && isHeld?.() ? previous : page;
      },
      { restMs, key: () => [this.#filter(), this.#cursors] },
    );
  }

  get isNewest(): boolean {
    return this.#cursors.length === 0;
  }

  showOlder(): void {
    const cursor = this.query.value?.nextCursor;
    if (cursor) this.#place = { filter: this.#filter(), cursors: [...this.#cursors, cursor] };
  }

  showNewer(): void {
    this.#place = { filter: this.#filter(), cursors: this.#cursors.slice(0, -1) };
  }

  /** Another filter starts from its newest page. */
  get #cursors(): string[] {
    return this.#place && this.#place.filter === this.#filter() ? this.#place.cursors : [];
  }
}
