import { untrack } from 'svelte';
import { failureOf, type Failure } from '../api/failure.ts';
import { follow, type Topic } from './changes.ts';
import { Refresher } from './refresher.ts';

const REST_MS = 400;
const RETRY_MS = 3_000;

export interface QueryOptions {
  /** When what this gives changes, the old value is dropped and a new one is read. */
  readonly key?: () => unknown;
  /** The least time between two reads. */
  readonly restMs?: number;
}

/** A value that is read again whenever one of its topics changes, for as long as its component lives. */
export class LiveQuery<Value> {
  /** Undefined until the first answer. It outlasts a later failure. */
  value = $state.raw<Value>();
  failure = $state.raw<Failure>();
  #refresher: Refresher | undefined;

  constructor(
    topics: readonly Topic[],
    read: (previous: NoInfer<Value> | undefined) => Promise<Value>,
    { key, restMs = REST_MS }: QueryOptions = {},
  ) {
    const identity = $derived(JSON.stringify(key?.()));
    $effect.pre(() => {
      void identity;
      return untrack(() => this.#start(topics, read, restMs));
    });
  }

  refresh(): void {
    this.#refresher?.request();
  }

  #start(
    topics: readonly Topic[],
    read: (previous: Value | undefined) => Promise<Value>,
    restMs: number,
  ): () => void {
    let isCurrent = true;
    const refresher = new Refresher(async () => {
      try {
        const value = await read(this.value);
        if (isCurrent) [this.value, this.failure] = [value, undefined];
      } catch (error) {
        if (!isCurrent) return;
        this.failure = failureOf(error);
        if (this.failure.mayPass) setTimeout(() => refresher.request(), RETRY_MS);
      }
    }, restMs);
    [this.value, this.failure, this.#refresher] = [undefined, undefined, refresher];
    refresher.request();
    const unfollow = follow(topics, () => refresher.request());
    return () => {
      isCurrent = false;
      unfollow();
      refresher.stop();
    };
  }
}
