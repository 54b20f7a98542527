import { ONE } from '#base/money/index.ts';
import { quoted } from '../../frames/fields.ts';

/** Half of the finest tick, as a number of cents: the step of a mid. */
const CENTS_STEP = 0.05 * ONE;

interface Sightings {
  count: number;
  first?: { readonly line: number; readonly cell: string };
}

/** Tells from all of a file's prices whether they are in dollars or in cents. */
export class PriceUnit {
  readonly #stated: string | undefined;
  readonly #aboveOne: Sightings = { count: 0 };
  readonly #belowOne: Sightings = { count: 0 };
  #splitsCents = false;
  #isFinerThanCents = false;
  #guessed = false;

  constructor(stated: string | undefined) {
    this.#stated = stated;
  }

  /** Takes a price as written, in millionths. Until one is above 1, they are taken for dollars. */
  isCents(written: number, column: string, text: string, line: number): boolean {
    if (this.#stated !== undefined) return this.#stated === 'cents';
    if (written === 0) return false;
    if (written !== ONE) {
      const sightings = written > ONE ? this.#aboveOne : this.#belowOne;
      if (sightings.count++ === 0) sightings.first = { line, cell: `${column} is ${quoted(text)}` };
      if (written > ONE) this.#splitsCents ||= written % ONE !== 0;
      else this.#isFinerThanCents ||= written % CENTS_STEP !== 0;
    }
    this.#guessed ||= this.#aboveOne.count === 0;
    return this.#aboveOne.count > 0;
  }

  /** Some price was taken for dollars before the file had shown that it is in cents. */
  get guessed(): boolean {
    return this.#guessed && this.#aboveOne.count > 0;
  }

  /** At the file's end. Prices below 1 pass for cents only as the few, in a file that has fractions of a cent elsewhere. */
  get doubt(): { line: number; problem: string } | undefined {
    const [above, below] = [this.#aboveOne, this.#belowOne];
    if (!above.first || !below.first) return undefined;
    const isMostlyCents = above.count > below.count;
    if (isMostlyCents && this.#splitsCents && !this.#isFinerThanCents) return undefined;
    const [odd, usual, unit] = isMostlyCents
      ? [below.first, above.first, 'cents']
      : [above.first, below.first, 'dollars'];
    const problem = `${odd.cell}, but line ${usual.line} is in ${unit} (${usual.cell})`;
    return {
      line: odd.line,
      problem: `${problem}. Correct it, or give --map prices=cents if all are in cents`,
    };
  }

  /** At the file's end, when it was read in cents without being told. */
  get remark(): { line: number; problem: string } | undefined {
    const { first } = this.#aboveOne;
    return first && { line: first.line, problem: `${first.cell}, so prices are read as cents` };
  }
}
