import { CENT, describeCash, type Cash } from '#base/money/index.ts';
import type { BuiltinRun } from '#core/agents/roles.ts';
import type { Desk } from '#desk/desks/desk.ts';
import { getRiskReport } from '#desk/oversight/risk-report.ts';
import type { Proposal } from '#desk/proposals/proposal.ts';
import { limitInCash } from '#risk/index.ts';
import type { NoOrderCode } from '#strategies/trading/sizing.ts';

type Judged = Pick<Proposal['verdicts'][number], 'status' | 'limitUse'>;

export const hasCapital = (desk: Desk, strategy: string): boolean =>
  desk.strategies.some(({ name }) => name === strategy);

/** How much each strategy has at risk, kept up to date through one run by the verdicts that it gets. */
export class CapitalInUse {
  readonly #run: BuiltinRun;
  readonly #desk: Desk;
  readonly #used = new Map<string, Cash>();

  constructor(run: BuiltinRun, desk: Desk) {
    this.#run = run;
    this.#desk = desk;
  }

  /** The most that a strategy's next order or basket may lose. */
  async lossMaxFor(strategy: string): Promise<Cash> {
    const { limits, bankroll, strategies } = this.#desk;
    const { capital } = strategies.find(({ name }) => name === strategy) ?? {};
    const room =
      capital === undefined
        ? Infinity
        : Math.min(capital, limitInCash(limits, 'strategyLoss', bankroll)) - (await this.#usedBy(strategy));
    // The gate also reserves for the venue's rounding of each fill.
    return Math.max(0, Math.min(room, limitInCash(limits, 'orderLoss', bankroll)) - CENT);
  }

  /** Says so when it is a strategy's capital that leaves an order or a basket too small to place. */
  async explain(strategy: string, { code, reason }: { code: NoOrderCode; reason: string }): Promise<string> {
    const { capital } = this.#desk.strategies.find(({ name }) => name === strategy) ?? {};
    if (code !== 'too_small' || capital === undefined) return reason;
    const used = describeCash(await this.#usedBy(strategy));
    return `${reason} The strategy ${strategy} has ${used} at risk, of its ${describeCash(capital)}.`;
  }

  note(strategy: string, verdict: Judged | undefined): void {
    const use = verdict?.limitUse.find(({ name }) => name === 'strategyLoss');
    if (use) this.#used.set(strategy, verdict?.status === 'denied' ? use.before : use.after);
  }

  async #usedBy(strategy: string): Promise<Cash> {
    if (!this.#used.has(strategy)) {
      const { limits } = await this.#run.call(getRiskReport, {});
      this.#used.set(strategy, limits.find((use) => use.strategy === strategy)?.used ?? 0);
    }
    return this.#used.get(strategy)!;
  }
}
