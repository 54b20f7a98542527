import type { Cash } from '#base/money/index.ts';
import { NO_STAKE, type Stake } from './stake.ts';

/** How much more is lost if this market is the one that wins than if none does. */
interface Swing {
  readonly marketId?: string;
  readonly loss: Cash;
}

const NONE_WINS: Swing = { loss: 0 };

/** One venue's markets of an event in which at most one pays YES. */
export class ExclusiveGroup {
  readonly #stakes = new Map<string, Stake>();
  #lossIfNoneWins: Cash = 0;
  // The runner-up is kept so that a change to the worst market can be judged without a scan.
  #worst = NONE_WINS;
  #runnerUp = NONE_WINS;

  get isEmpty(): boolean {
    return this.#stakes.size === 0;
  }

  get worstLoss(): Cash {
    return Math.max(0, this.#lossIfNoneWins + this.#worst.loss);
  }

  worstLossWith(marketId: string, stake: Stake): Cash {
    const replaced = this.#stakes.get(marketId) ?? NO_STAKE;
    const rival = this.#worst.marketId === marketId ? this.#runnerUp : this.#worst;
    const lossIfNoneWins = this.#lossIfNoneWins - replaced.lossIfNo + stake.lossIfNo;
    return Math.max(0, lossIfNoneWins + Math.max(rival.loss, stake.lossIfYes - stake.lossIfNo));
  }

  add(marketId: string, stake: Stake): void {
    this.#stakes.set(marketId, stake);
    this.#lossIfNoneWins += stake.lossIfNo;
    this.#rank(marketId, stake);
  }

  remove(marketId: string): void {
    this.#lossIfNoneWins -= (this.#stakes.get(marketId) ?? NO_STAKE).lossIfNo;
    this.#stakes.delete(marketId);
    if (this.#worst.marketId !== marketId && this.#runnerUp.marketId !== marketId) return;
    this.#worst = this.#runnerUp = NONE_WINS;
    for (const [id, stake] of this.#stakes) this.#rank(id, stake);
  }

  #rank(marketId: string, { lossIfYes, lossIfNo }: Stake): void {
    const loss = lossIfYes - lossIfNo;
    if (loss > this.#worst.loss) {
      this.#runnerUp = this.#worst;
      this.#worst = { marketId, loss };
    } else if (loss > this.#runnerUp.loss) {
      this.#runnerUp = { marketId, loss };
    }
  }
}
