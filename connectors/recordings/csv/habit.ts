/**
 * A way of writing that holds for a whole file, such as its decimal mark. Values that can be read only one
 * way show it, and it then decides those that could be read two ways.
 */
export class Habit<Way> {
  readonly #shown = new Set<Way>();
  readonly #isStated: boolean;
  #firstDoubt: { line: number; problem: string } | undefined;
  #firstPresumed: { line: number; problem: string } | undefined;
  #guessed = false;

  /** `stated` is the way that the user has named, which settles the matter. */
  constructor(stated?: Way) {
    this.#isStated = stated !== undefined;
    if (stated !== undefined) this.#shown.add(stated);
  }

  show(way: Way): void {
    if (!this.#isStated) this.#shown.add(way);
  }

  /** The file's way, or `guess` until it has shown one. `problem` is the message in case it never does. */
  decide(guess: Way, line: number, problem: () => string): Way {
    this.#firstDoubt ??= { line, problem: problem() };
    const [way] = this.#shown;
    if (way === undefined) this.#guessed = true;
    return way ?? guess;
  }

  /** The same for a value that is as good as sure to be written the `usual` way, unless the file shows another. */
  presume(usual: Way, line: number, problem: () => string): Way {
    this.#firstPresumed ??= { line, problem: problem() };
    this.#guessed ||= this.#shown.size === 0;
    return this.#shown.size === 1 ? [...this.#shown][0]! : usual;
  }

  /** Some value was read before the file had shown its way. */
  get guessed(): boolean {
    return this.#guessed;
  }

  /** At the file's end: the first value that nothing decides, because the file showed no way or both. */
  get doubt(): { line: number; problem: string } | undefined {
    if (this.#shown.size === 1) return undefined;
    return this.#firstDoubt ?? (this.#shown.size > 1 ? this.#firstPresumed : undefined);
  }
}
