import type { Cost, Usage } from '@agentclientprotocol/sdk/unstable';
import { messageOf } from '#base/errors.ts';
import { ONE } from '#base/money/index.ts';
import { bookReportedUsage, type ReportedUsage } from '#core/meter/reported.ts';
import { noteReportedCost } from './acp-sessions.ts';
import { LastingFailure, type Assignment } from './runtime.ts';

/** Rounded up, after the noise of a float is taken off. */
const microsOf = ({ amount }: Cost): number => Math.ceil(Number((amount * ONE).toFixed(3)));

/** Books what an agent says that it spends, unless its calls go through the gateway, which has booked them. */
export class ReportedSpend {
  readonly #assignment: Assignment;
  readonly #stop: (why: unknown) => void;
  /** The session's running total that needs no more booking. */
  #settled = 0;
  #latest: Cost | undefined;
  #usesGateway: boolean | undefined;
  #booking = Promise.resolve();
  #failure: Error | undefined;

  /** `stop` is called at the cap, and when a report cannot be booked. */
  constructor(assignment: Assignment, stop: (why: unknown) => void) {
    this.#assignment = assignment;
    this.#stop = stop;
  }

  get #isBooked(): boolean {
    return this.#usesGateway === false;
  }

  /** For a resumed session: what earlier runs spent in it. */
  startFrom(total: Cost): void {
    this.#settled = Math.max(0, microsOf(total));
  }

  /** Totals that arrive during a booking make one more. */
  noteTotal(total: Cost): void {
    this.#latest = total;
    this.#enqueue(async () => {
      const latest = this.#latest!;
      const amount = microsOf(latest) - this.#settled;
      if (amount <= 0 || (await this.#isOnGateway())) return;
      if (latest.currency.toUpperCase() !== 'USD')
        throw new Error(
          `The agent reports its cost in ${latest.currency.slice(0, 20)}, and budgets are in USD.`,
        );
      await noteReportedCost(this.#assignment);
      await this.#book({ amount });
      this.#settled += amount;
    });
  }

  /** The turn's tokens are priced as the agent's model only when it has told no cost. */
  noteTokens({
    totalTokens,
    inputTokens: input,
    outputTokens,
    cachedReadTokens,
    cachedWriteTokens,
  }: Usage): void {
    const [cacheRead, cacheWrite] = [cachedReadTokens ?? 0, cachedWriteTokens ?? 0];
    // Some count reasoning within the output and some beside it. The total holds it once.
    const output = Math.max(outputTokens, totalTokens - input - cacheRead - cacheWrite);
    const usage = { input, output, cacheRead, cacheWrite };
    this.#enqueue(async () => {
      const toldCost = this.#isBooked;
      if (Object.values(usage).every((count) => count === 0) || (await this.#isOnGateway())) return;
      await this.#book({ usage, amount: toldCost ? 0 : undefined });
    });
  }

  /** Waits until all that was noted is booked, and throws if some could not be. */
  async finish(): Promise<void> {
    await this.#booking;
    if (this.#failure) throw this.#failure;
    const { run, log } = this.#assignment;
    const hasNetwork = run.runtime.kind === 'acp' && run.runtime.network;
    if (hasNetwork && !this.#isBooked && !(await this.#isOnGateway()))
      log.append('err', 'The agent used no gateway and reported no cost, so what it spent is unknown.');
  }

  #enqueue(step: () => Promise<void>): void {
    this.#booking = this.#booking.then(step).catch((error: unknown) => {
      // Trying again would spend again, and that might go unbooked too.
      this.#failure ??= new LastingFailure(`A cost could not be booked. ${messageOf(error)}`);
      this.#stop(this.#failure);
    });
  }

  async #book(spent: ReportedUsage): Promise<void> {
    const { core, run } = this.#assignment;
    const { paused } = await bookReportedUsage(core, run.actor, spent);
    if (paused) this.#stop(new Error('Its agent was paused.'));
  }

  /** First asked once something has been spent, and before this has booked any of it. */
  async #isOnGateway(): Promise<boolean> {
    const { core, run } = this.#assignment;
    const { runId } = run.actor;
    // One statement, since a reservation becomes a cost at any moment.
    const calls = core.db
      .selectFrom('reservations')
      .select('id')
      .where('runId', '=', runId)
      .unionAll(
        core.db.selectFrom('costs').select('id').where('runId', '=', runId).where('model', 'is not', null),
      );
    this.#usesGateway ??= (await calls.execute()).length > 0;
    return this.#usesGateway;
  }
}
