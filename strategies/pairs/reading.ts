import { gameOf, type Game } from './games/game.ts';
import { questionOf, type Question } from './question.ts';
import { rulesOf, type Rules } from './rules.ts';
import type { Side } from './side.ts';

/** A longer title is not read, and its market is never the same as another. */
export const TITLE_READ = 500;

/** All that the matcher makes of one market. It is read once, however many others it is compared with. */
export class Reading {
  readonly side: Side;
  readonly question: Question;
  readonly game: Game | undefined;
  #rules: { readonly read: Rules | undefined } | undefined;

  constructor(side: Side, isKalshi: boolean) {
    this.side = side;
    this.question = questionOf({ ...side, title: side.title.slice(0, TITLE_READ) });
    this.game = gameOf(side, isKalshi);
  }

  /** Read when first needed, since most markets have no likely twin. */
  get rules(): Rules | undefined {
    const { ticker, closeDay, league } = this.question;
    this.#rules ??= { read: rulesOf(this.side.rules, ticker.day ?? closeDay, league) };
    return this.#rules.read;
  }
}
