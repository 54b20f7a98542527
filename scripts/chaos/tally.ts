/** Counts by name. */
export class Tally {
  readonly #counts = new Map<string, number>();

  add(name: string): void {
    this.#counts.set(name, (this.#counts.get(name) ?? 0) + 1);
  }

  get total(): number {
    return this.#counts.values().reduce((sum, count) => sum + count, 0);
  }

  repeated(): string[] {
    return [...this.#counts].filter(([, count]) => count > 1).map(([name]) => name);
  }

  /** Such as `5 (filled 3, rejected 2)`. */
  toString(): string {
    const parts = [...this.#counts].sort((a, b) => b[1] - a[1]).map(([name, count]) => `${name} ${count}`);
    return parts.length === 0 ? '0' : `${this.total} (${parts.join(', ')})`;
  }

  static of(names: Iterable<string>): Tally {
    const tally = new Tally();
    for (const name of names) tally.add(name);
    return tally;
  }
}
