import { brierScore, logScore } from './scores.ts';

export const CALIBRATION_BINS = 10;

export interface BinSums {
  count: number;
  probability: number;
}

/** All that scoring needs of some probabilities for one market. Both scores are linear in the payout. */
export class ProbabilitySums {
  /** By tenth of probability. A tenth with none is left empty. */
  readonly bins: (BinSums | undefined)[] = [];
  #count = 0;
  #brierIfYes = 0;
  #brierIfNo = 0;
  #logIfYes = 0;
  #logIfNo = 0;

  add(probability: number): void {
    this.#count++;
    this.#brierIfYes += brierScore(probability, 1);
    this.#brierIfNo += brierScore(probability, 0);
    this.#logIfYes += logScore(probability, 1);
    this.#logIfNo += logScore(probability, 0);
    const index = Math.min(CALIBRATION_BINS - 1, Math.floor(probability * CALIBRATION_BINS));
    const bin = (this.bins[index] ??= { count: 0, probability: 0 });
    bin.count++;
    bin.probability += probability;
  }

  brier(payout: number): number {
    return payout * this.#brierIfYes + (1 - payout) * (this.#brierIfNo - this.#count * payout);
  }

  log(payout: number): number {
    return payout * this.#logIfYes + (1 - payout) * this.#logIfNo;
  }
}

/** One market's forecasts before its result is known, in constant memory however many there are. */
export class ForecastSums {
  readonly strategy = new ProbabilitySums();
  readonly market = new ProbabilitySums();
  count = 0;
  /** The standard deviation that the outcome alone gives the Brier gain, if the market's prices are right. */
  luck = 0;
  #leanings = 0;
  #leanedMids = 0;

  add(probability: number, mid: number): void {
    const leaning = Math.sign(probability - mid);
    this.count++;
    this.strategy.add(probability);
    this.market.add(mid);
    this.luck += 2 * (probability - mid) * Math.sqrt(mid * (1 - mid));
    this.#leanings += leaning;
    this.#leanedMids += leaning * mid;
  }

  /** How far the price went on to move toward the forecasts, in all. */
  closingLineValue(closingMid: number): number {
    return this.#leanings * closingMid - this.#leanedMids;
  }
}
