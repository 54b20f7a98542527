import { setTimeout as sleep } from 'node:timers/promises';
import { isDatabaseOutage } from '#base/database/database.ts';
import { messageOf } from '#base/errors.ts';
import { Api } from './api.ts';
import { audit } from './auditor.ts';
import { BasketTrader, confirmPairs } from './basket-trader.ts';
import { readBooks, type Books } from './books.ts';
import { freeze, kills } from './disasters.ts';
import { House } from './house.ts';
import { openLiveDesk } from './open-desk.ts';
import { Person } from './person.ts';
import { startPostgres } from './postgres.ts';
import type { Stage } from './stage.ts';
import { Tally } from './tally.ts';
import { Trader } from './trader.ts';
import { faultRates, startVenues, type SimulatedVenue } from './venues.ts';
import { Vigils } from './vigils.ts';
import { until } from './waiting.ts';

const PROPOSALS_AT_ONCE = 12;
const BASKET_EVERY_MS = 300;
/** A freeze and a restart of Postgres each cost a lease of ten seconds, so they come once in this many kills. */
const KILLS_PER_OUTAGE = 54;
const SETTLEMENTS_PER_VENUE = 2;
const LOST_REPLIES_MIN = 6;
const APPROVALS_EVERY_ROUNDS = 7;
/** Two of the desk's own reconciliations, and the silence after which it gives up on a stalled socket. */
const AGREE_WITHIN_MS = 60_000;

export interface Plan {
  readonly seed: number;
  readonly orders: number;
  readonly kills: number;
  readonly resend: boolean;
}

export async function setStage(stack: AsyncDisposableStack, folder: string, plan: Plan): Promise<Stage> {
  const postgres = stack.use(await startPostgres(folder));
  const venues = await startVenues(stack, plan);
  const house = new House(plan.seed, venues);
  const vigils = stack.use(new Vigils(folder, postgres.url));
  await vigils.start();
  const companyId = await openLiveDesk(vigils, venues);
  vigils.saveCompiledCode();
  return { seed: plan.seed, companyId, postgres, vigils, api: new Api(vigils, companyId), venues, house };
}

/** Trades through the planned disasters, winds the desk down, and audits it. */
export class Run {
  readonly kills = new Tally();
  readonly outages = new Tally();
  readonly trader: Trader;
  readonly person: Person;
  readonly #stage: Stage;
  readonly #plan: Plan;
  readonly #failures = new Set<string>();

  constructor(stage: Stage, plan: Plan) {
    this.#stage = stage;
    this.#plan = plan;
    this.trader = new Trader(stage);
    this.person = new Person(stage);
  }

  /** Once `enough` fires, it plays no further round. */
  async play(enough: AbortSignal): Promise<{ books: Books; findings: string[] }> {
    const { house, venues } = this.#stage;
    await confirmPairs(this.#stage);
    const baskets = new BasketTrader(this.#stage);
    for (const { control } of venues) {
      control.setFaults(faultRates);
      // So that even the shortest run loses some replies to orders.
      for (let lost = 0; lost < LOST_REPLIES_MIN; lost++)
        control.failNext('lostReply', { method: 'POST', path: '/order' });
    }
    await using stack = new AsyncDisposableStack();
    stack.defer(this.#repeat(150, () => this.person.decideApprovals()));
    stack.defer(this.#repeat(150, () => this.person.tendOrders()));
    const trading = [
      this.#repeat(250, () => house.moveOne()),
      this.#repeat(BASKET_EVERY_MS, () => baskets.proposeOne()),
      ...Array.from({ length: PROPOSALS_AT_ONCE }, () => this.#repeat(0, () => this.trader.proposeOne())),
    ];
    await this.#strike(enough).catch((error: unknown) => this.#failures.add(messageOf(error)));
    await Promise.all(trading.map((stop) => stop()));
    this.person.windsDown = true;
    const { books, findings } = await this.#auditOnceQuiet();
    const unsound = await this.#verifyRecords().catch((error: unknown) => [messageOf(error)]);
    return { books, findings: [...this.#failures, ...findings, ...unsound] };
  }

  /** One round of trading before each kill, and one after the last. */
  async #strike(enough: AbortSignal): Promise<void> {
    const { vigils, venues, house } = this.#stage;
    const steps = Object.entries(kills);
    const rounds = this.#plan.kills + 1;
    for (let round = 0; round < rounds && !enough.aborted; round++) {
      // The extra turn after each pass brings every step to both venues.
      const at = venues[(this.#plan.seed + round + Math.floor(round / steps.length)) % venues.length]!;
      await this.person.requireApprovals(round % APPROVALS_EVERY_ROUNDS === 1);
      await this.#tradeUpTo(Math.ceil((this.#plan.orders * (round + 1)) / rounds));
      if (round === rounds - 1) return;

      const settlementsDue = Math.floor((SETTLEMENTS_PER_VENUE * venues.length * (round + 2)) / rounds);
      if (house.settled < settlementsDue) house.settleOne(venues[house.settled % venues.length]!);
      await this.#stageOutage(round, at);
      const [step, kill] = steps[round % steps.length]!;
      await kill(this.#stage, at);
      this.kills.add(step);
      await vigils.restart();
      if (this.kills.total % 10 === 0)
        console.error(`${this.kills.total} kills, ${this.#ordersSent()} orders`);
    }
  }

  /** The kill that follows needs an order to leave, so it also shows that the desk has resumed by itself. */
  async #stageOutage(round: number, at: SimulatedVenue): Promise<void> {
    const { postgres } = this.#stage;
    const turn = round % KILLS_PER_OUTAGE;
    if (turn === 1) await postgres.wipeQueue().then(() => this.outages.add('wiped queue'));
    if (turn === 2) await freeze(this.#stage, at, this.person).then(() => this.outages.add('frozen engine'));
    if (turn === 3) await postgres.crashAndRestart().then(() => this.outages.add('Postgres crash'));
  }

  #ordersSent(): number {
    return this.#stage.venues.reduce((sum, { proxy }) => sum + proxy.sent.total, 0);
  }

  /** At least one more, so that the engine is known to trade. */
  async #tradeUpTo(orders: number): Promise<void> {
    do {
      const before = this.#ordersSent();
      await until('another order', () => this.#failures.size > 0 || this.#ordersSent() > before);
      if (this.#failures.size > 0) throw new Error('The run was cut short.');
    } while (this.#ordersSent() < orders);
  }

  /** Runs a chore again and again, and gives the way to stop it. */
  #repeat(pauseMs: number, chore: () => void | Promise<void>): () => Promise<void> {
    const stopping = new AbortController();
    const loop = async (): Promise<void> => {
      for (; !stopping.signal.aborted; await sleep(pauseMs)) {
        try {
          await chore();
        } catch (error) {
          if (!isDatabaseOutage(error)) return void this.#failures.add(messageOf(error));
        }
      }
    };
    const ended = loop();
    return () => {
      stopping.abort();
      return ended;
    };
  }

  /** The desk gets time to catch up, with the faults still on. A double is final, so it ends the wait. */
  async #auditOnceQuiet(): Promise<{ books: Books; findings: string[] }> {
    const witness = {
      sentTwice: this.#stage.venues.flatMap(({ proxy }) => proxy.sent.repeated()),
      answers: this.trader.answers,
      decisions: this.person.decisions,
    };
    for (const deadlineMs = Date.now() + AGREE_WITHIN_MS; ; await sleep(1_000)) {
      const books = await readBooks(this.#stage);
      const findings = audit(books, witness);
      const isFinal = findings.length === 0 || findings.some((finding) => finding.endsWith('twice'));
      if (isFinal || Date.now() > deadlineMs) return { books, findings };
    }
  }

  async #verifyRecords(): Promise<string[]> {
    const { api } = this.#stage;
    const ledger = await api.call<{ balanced: boolean }>('GET', '/ledger/verification');
    const chain = await api.call<{ whole: boolean }>('GET', '/audit/verification');
    return [
      ...(ledger.balanced ? [] : [`the ledger does not balance: ${JSON.stringify(ledger)}`]),
      ...(chain.whole ? [] : [`the audit chain is broken: ${JSON.stringify(chain)}`]),
    ];
  }
}
