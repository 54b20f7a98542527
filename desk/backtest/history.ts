/** The last few items, and a strategy's view of them. Each view is made once, and only if it is asked for. */
export class History<Item, View> {
  readonly items: Item[] = [];
  readonly #countMax: number;
  readonly #viewOf: (item: Item) => View;
  /** Of the first items. */
  readonly #views: View[] = [];
  #seen: readonly View[] | undefined;

  constructor(countMax: number, viewOf: (item: Item) => View) {
    this.#countMax = countMax;
    this.#viewOf = viewOf;
  }

  get seen(): readonly View[] {
    while (this.#views.length < this.items.length)
      this.#views.push(this.#viewOf(this.items[this.#views.length]!));
    return (this.#seen ??= Object.freeze(this.#views.slice()));
  }

  push(item: Item): void {
    this.#seen = undefined;
    if (this.items.push(item) <= this.#countMax) return;
    this.items.shift();
    this.#views.shift();
  }

  pop(): Item | undefined {
    this.#seen = undefined;
    if (this.#views.length === this.items.length) this.#views.pop();
    return this.items.pop();
  }
}
