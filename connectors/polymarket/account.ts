import { Refusal } from '#base/errors.ts';
import { CENT, type Size } from '#base/money/index.ts';
import type { OrderTerms } from '#markets/order.ts';
import { isFields } from '../frames/fields.ts';
import type { FeedHealth, Holdings, VenueAccount } from '../venue/connection.ts';
import type { VenueReply } from '../venue/http.ts';
import { TokenBucket } from '../venue/token-bucket.ts';
import type { NewOrder, Prepared, SentOrder } from '../venue/trading.ts';
import { Activity } from './activity.ts';
import { Balances } from './balances.ts';
import type { Catalogue } from './catalogue.ts';
import { Channel } from './channel.ts';
import { startHeartbeat } from './heartbeat.ts';
import { Holds } from './holds.ts';
import { Inquiries } from './inquiries.ts';
import type { PolymarketKey } from './key.ts';
import type { Link } from './link.ts';
import { draftOrder } from './order-draft.ts';
import { verdictOf } from './order-reply.ts';
import { PrivateApi } from './private-api.ts';
import type { PublicApi } from './rest.ts';
import { Signer } from './signer.ts';
import { Standing } from './standing.ts';
import { readStoredOrder, type StoredOrder } from './stored-order.ts';

export class PolymarketAccount implements VenueAccount {
  readonly readLagMs: number;
  /** The Data API rounds to four decimals, and leaves out the smallest holdings. */
  readonly dust: Size = 10 * CENT;
  readonly clob: PrivateApi;
  readonly balances: Balances;
  readonly #link: Link;
  readonly #catalogue: Catalogue;
  readonly #signer: Signer;
  readonly #holds: Holds;
  readonly #standing: Standing;
  readonly #activity: Activity;
  readonly #inquiries: Inquiries;
  readonly #wantsHeartbeat: boolean;
  /** Below the venue's burst of 60, since orders do not arrive as evenly as they leave. */
  readonly #orders = new TokenBucket({ capacity: 50, refillPerSecond: 40 });
  #listening = false;
  #channel: Channel | undefined;

  constructor(link: Link, api: PublicApi, catalogue: Catalogue, key: PolymarketKey) {
    link.keepSecret(key.privateKey.slice(2));
    this.readLagMs = link.timings.readLagMs;
    this.#link = link;
    this.#catalogue = catalogue;
    this.#wantsHeartbeat = key.heartbeat;
    this.#signer = new Signer(key);
    this.#holds = new Holds(link);
    this.clob = new PrivateApi(link, api, this.#signer, this.#holds);
    this.balances = new Balances(link, api, this.clob, catalogue, key);
    this.#standing = new Standing(link, api, this.clob, this.#holds);
    this.#activity = new Activity(link, this.clob, catalogue, this.balances);
    this.#inquiries = new Inquiries(link, this.clob, this.#activity);
  }

  get healths(): FeedHealth[] {
    if (this.#holds.blocked !== undefined) return [{ state: 'blocked', detail: this.#holds.blocked }];
    return this.#listening ? [this.#channel?.health ?? { state: 'connecting' }] : [];
  }

  identify(): Promise<string> {
    return Promise.resolve(`${this.#link.environment}:${this.balances.funder}`);
  }

  listen(): void {
    if (this.#listening) return;
    this.#listening = true;
    const link = this.#link;
    link.every(link.timings.refreshMs, "checking the account's standing", () => this.#standing.check());
    link.every(link.timings.tradePollMs, 'following the account', async () => {
      if (!this.#channel && this.#holds.blocked === undefined) await this.#openChannel();
      await this.#activity.pollUnsettled();
    });
    if (this.#wantsHeartbeat) startHeartbeat(link, this.clob);
  }

  async backfill(sinceMs: number): Promise<void> {
    await Promise.all([this.#link.refusing(this.#activity.backfill(sinceMs)), this.#learnStanding()]);
  }

  async readHoldings(): Promise<Holdings> {
    const [holdings] = await Promise.all([
      this.#link.refusing(this.balances.readHoldings()),
      this.#learnStanding(),
    ]);
    return holdings;
  }

  holdOn(terms: OrderTerms): string | undefined {
    return this.#holds.on(terms);
  }

  admit(): boolean {
    return this.#orders.tryTake(1);
  }

  async prepare({ terms, market }: NewOrder): Promise<Prepared> {
    const tokens = this.#catalogue.known(terms.marketId)?.tokens;
    if (!tokens)
      throw new Refusal('unavailable', `Polymarket has not yet listed the tokens of ${terms.marketId}.`);
    const { id, body } = await this.#signer.signOrder(
      draftOrder(terms, market, tokens, this.clob.clockOffsetMs),
    );
    const prepared = { venueOrderId: id, request: JSON.parse(JSON.stringify(body)) as unknown };
    readStoredOrder({ ...prepared, terms });
    return prepared;
  }

  async send(order: SentOrder): Promise<void> {
    let hasLeft = false;
    try {
      const stored = readStoredOrder(order);
      const { marketId, outcome, side } = order.terms;
      await this.#standing.ensureKnown();
      this.#refuseIfHeld(order);
      if (side === 'sell') await this.balances.refreshBeforeSale(marketId, outcome);
      const body = { ...stored.body, owner: (await this.clob.credentials()).key };
      const post = await this.clob.sign({ method: 'POST', path: '/order', body });
      this.#refuseIfHeld(order);
      hasLeft = true;
      await this.#readReply(order, stored, await post());
    } catch (error) {
      this.#link.report({
        kind: hasLeft ? 'unknown' : 'refused',
        orderId: order.id,
        reason: this.#link.describe(error),
      });
    }
  }

  cancel(order: SentOrder): Promise<void> {
    return this.#inquiries.cancel(order);
  }

  inquire(order: SentOrder): Promise<void> {
    return this.#inquiries.inquire(order);
  }

  #refuseIfHeld({ terms, sendByMs }: SentOrder): void {
    const reason =
      Date.now() > sendByMs ? 'The order was not sent: its time had passed.' : this.holdOn(terms);
    if (reason !== undefined) throw new Refusal('unavailable', reason);
  }

  async #readReply({ id: orderId, terms }: SentOrder, stored: StoredOrder, reply: VenueReply): Promise<void> {
    const verdict = verdictOf(reply, stored);
    this.#holds.learnFromOrder(reply, terms);
    if (reply.status === 429) this.#orders.empty();
    if (verdict.kind === 'misnamed') this.#holds.block(verdict.reason);
    if (verdict.kind === 'refused') this.balances.noteChange(terms.marketId, terms.outcome);
    if (verdict.kind === 'order')
      this.#activity.reportRecord({ ...verdict, orderId, venueOrderId: stored.id });
    else
      this.#link.report({
        kind: verdict.kind === 'misnamed' ? 'unknown' : verdict.kind,
        orderId,
        reason: verdict.reason,
      });

    const tradeIds: unknown[] = isFields(reply.json) ? [reply.json.tradeIDs].flat() : [];
    for (const id of tradeIds) if (typeof id === 'string') this.#activity.watchTrade(id);
    // The order is never repeated, but a read is: that corrects the clock, or shows that the key is refused.
    if (reply.status === 401) await this.#standing.check().catch(() => undefined);
  }

  /** Reads go on where trading may not. A failure is a hold, and `holdOn` gives its cause. */
  #learnStanding(): Promise<void> {
    return this.#standing.ensureKnown().catch(() => undefined);
  }

  async #openChannel(): Promise<void> {
    const { key: apiKey, secret, passphrase } = await this.clob.credentials();
    const missed = (): void => this.#link.mayHaveMissedReports();
    this.#channel = new Channel(this.#link, 'user', {
      subscription: () => ({ type: 'user', auth: { apiKey, secret, passphrase } }),
      onOpen: missed,
      onGarbled: missed,
      onMessage: (message) => void this.#activity.hear(message),
    });
    this.#link.own(this.#channel);
  }
}
