import { Random } from '#connectors/simulators/common/random.ts';
import { rests } from '#markets/order.ts';
import { workingOrders, type Order, type Stage } from './stage.ts';

const RESTING_KEPT = 6;
const CONFLICT = 409;
/** For a request that left at the last moment. */
const ARRIVAL_MS = 500;

/** Does what only a person may: decides approvals, cancels, declares orders absent and resumes the desk. */
export class Person {
  /** By approval id. */
  readonly decisions = new Map<string, 'approve' | 'reject'>();
  readonly declaredAbsent = new Set<string>();
  /** While a frozen engine may still have requests under way, nothing can be called absent. */
  awaitsStragglers = false;
  /** Cancels every resting order, and leaves no unknown one to Kalshi's slow proof of absence. */
  windsDown = false;
  readonly #stage: Stage;
  readonly #random: Random;
  readonly #leftToKalshi: string | undefined;

  constructor(stage: Stage) {
    this.#stage = stage;
    this.#random = new Random(stage.seed, 'person');
    this.#leftToKalshi = stage.house.open.find(({ venue }) => venue.name === 'kalshi')?.id;
  }

  /** A threshold of zero puts every order to a person. */
  async requireApprovals(required: boolean): Promise<void> {
    await this.#stage.api.call('PATCH', '/desk/limits', { approvalPerEvent: required ? '0' : '1' });
  }

  async decideApprovals(): Promise<void> {
    const { postgres, api } = this.#stage;
    const pending = await postgres.db
      .selectFrom('approvals')
      .select('id')
      .where('status', '=', 'pending')
      .execute();
    const deciding = pending.map(({ id }) => {
      const decision = this.decisions.get(id) ?? (this.#random.chance(0.75) ? 'approve' : 'reject');
      this.decisions.set(id, decision);
      const body = decision === 'reject' ? { reason: 'Not this one.' } : {};
      return api.call('POST', `/approvals/${id}/${decision}`, body, CONFLICT);
    });
    await Promise.all(deciding);
  }

  async tendOrders(): Promise<void> {
    const { postgres, api, companyId } = this.#stage;
    const working = await workingOrders(postgres.db);
    const resting = working.filter(({ type, cancelReason }) => rests(type) && cancelReason === null);
    // The oldest, and now and then one whose request may still be under way.
    const unwanted = resting.filter(
      (_, index) => this.windsDown || index < resting.length - RESTING_KEPT || this.#random.chance(0.03),
    );
    await Promise.all([
      ...this.#absentAmong(working).map(({ id }) => {
        this.declaredAbsent.add(id);
        return api.call('POST', `/orders/${id}/absent`, { reason: 'The venue has no record.' }, CONFLICT);
      }),
      ...unwanted.map(({ id }) => api.call('POST', `/orders/${id}/cancel`, {}, CONFLICT)),
    ]);

    const desk = await postgres.db
      .selectFrom('desks')
      .select('state')
      .where('companyId', '=', companyId)
      .executeTakeFirstOrThrow();
    if (desk.state !== 'active') await api.call('POST', '/desk/state', { state: 'active' });
  }

  #absentAmong(working: readonly Order[]): Order[] {
    const overdue = working.filter(
      ({ status, sendBy, market }) =>
        status === 'unknown' &&
        Date.now() > sendBy.getTime() + ARRIVAL_MS &&
        (this.windsDown || market !== this.#leftToKalshi),
    );
    if (this.awaitsStragglers || overdue.length === 0) return [];
    const atVenues = this.#stage.venues.flatMap(({ control }) => control.records().orders);
    const names = new Set(atVenues.map(({ id, clientId }) => clientId ?? id));
    return overdue.filter(({ id, venueOrderId }) => !names.has(id) && !names.has(venueOrderId ?? id));
  }
}
