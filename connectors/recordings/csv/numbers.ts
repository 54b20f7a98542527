import { ONE, type Price, type Size } from '#base/money/index.ts';
import { quoted, unexpected, Unreadable } from '../../frames/fields.ts';
import { Habit } from './habit.ts';

type Mark = '.' | ',';

const PLAIN = /^[+-]?(?:\d+(?:([.,])\d*)?|([.,])\d+)(?:e[+-]?\d+)?$/i;
const GROUPED = /^[+-]?[1-9]\d{0,2}([.,'’ ])\d{3}(?:\1\d{3})*(?:(?!\1)([.,])\d+)?$/;
const EITHER_WAY = /^[+-]?[1-9]\d{0,2}([.,])\d{3}$/;

/** Reads one file's numbers as spreadsheets write them, to the nearest millionth. */
export class NumberCells {
  readonly decimalMark = new Habit<Mark>();

  price(column: string, text: string, line: number): Price {
    const bare = text.replace(/^\$\s*|\s*[$¢%]$/g, '');
    // A price has no thousands, so `1.000` is one dollar.
    const price = this.#millionths(column, bare, line, false) / (/[¢%]$/.test(text) ? 100 : 1);
    if (price >= 0 && price <= ONE) return Math.round(price);
    const inCents = price > ONE && price <= 100 * ONE ? '. If the file is in cents, divide by 100' : '';
    throw unexpected(column, text, `a price in dollars from 0 to 1${inCents}`);
  }

  size(column: string, text: string, line: number): Size {
    const size = this.#millionths(column, text, line, true);
    if (size >= 0 && Number.isSafeInteger(size)) return size;
    throw unexpected(column, text, 'a count of contracts from 0 to nine billion');
  }

  #millionths(column: string, cell: string, line: number, mayGroup: boolean): number {
    const text = cell.normalize('NFKC');
    const open = mayGroup ? EITHER_WAY.exec(text) : null;
    if (open) {
      const problem = (): string =>
        `${column} is ${quoted(cell)}, which may be thousands or a decimal. Write it without a thousands separator`;
      const isDecimal = this.decimalMark.decide('.', line, problem) === open[1];
      return toMillionths(text.replace(/[.,]/, isDecimal ? '.' : ''));
    }
    const plain = PLAIN.exec(text);
    if (plain) {
      this.#saw(plain[1] ?? plain[2]);
      return toMillionths(text.replace(',', '.'));
    }
    const grouped = GROUPED.exec(text);
    if (!grouped) {
      throw new Unreadable(
        `${column} is ${quoted(cell)}, which is not a number. Correct it or leave it blank`,
      );
    }
    this.#saw(grouped[2]);
    return toMillionths(text.replaceAll(grouped[1]!, '').replace(',', '.'));
  }

  #saw(mark: string | undefined): void {
    if (mark === '.' || mark === ',') this.decimalMark.show(mark);
  }
}

/** Rounding drops a spreadsheet's noise, as in 0.30000000000000004. Adding zero turns -0 into 0. */
function toMillionths(text: string): number {
  return Math.round(Number(text) * ONE) + 0;
}
