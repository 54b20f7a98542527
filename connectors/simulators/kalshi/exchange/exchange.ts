import { type BookSide, changesBetween, type Depth, depthOf, type LevelChange } from '../../common/book.ts';
import type { Micros } from '../../common/decimal.ts';
import type { Faults, Occasion } from '../../common/faults.ts';
import type { StateFile } from '../../common/state-file.ts';
import type { Fill, Listing, Order, Position, State, User } from './state.ts';

export interface Trade {
  readonly id: string;
  readonly ticker: string;
  readonly takerSide: BookSide;
  readonly price: Micros;
  readonly count: Micros;
  /** No two trades share a millisecond, so that a cursor can hold one. */
  readonly atMs: number;
}

export type Milestone =
  | 'created'
  | 'activated'
  | 'deactivated'
  | 'close_date_updated'
  | 'determined'
  | 'settled'
  | 'price_level_structure_updated';

export interface OwnOrder {
  readonly user: User;
  readonly order: Order;
}

export type ExchangeEvent = { readonly listing: Listing } & (
  | { readonly kind: 'level'; readonly change: LevelChange; readonly cause: OwnOrder | undefined }
  | { readonly kind: 'ticker' | 'eventFees' }
  | { readonly kind: 'trade'; readonly trade: Trade }
  | { readonly kind: 'lifecycle'; readonly milestone: Milestone }
  | ({ readonly kind: 'order' } & OwnOrder)
  | ({ readonly kind: 'fill'; readonly fill: Fill; readonly position: Position } & OwnOrder)
  | { readonly kind: 'position'; readonly user: User; readonly position: Position }
);

const tapeLengthMax = 20_000;

/** The venue's state, and the one door through which it changes: saved first, announced second. */
export class Exchange {
  readonly state: State;
  readonly startedAtMs = Date.now();
  /** Trades since this start, oldest first. */
  readonly tape: Trade[] = [];
  readonly listeners = new Set<(event: ExchangeEvent) => void>();
  readonly #file: StateFile<State>;
  readonly #faults: Faults;
  readonly #announcedDepths = new WeakMap<Listing, Depth>();
  #events: ExchangeEvent[] = [];
  #earlierUsers: { readonly untilMs: number; readonly user: User }[] = [];
  #isUnsaved = false;
  #hasSnapshot = false;
  #laggedAtMs = 0;

  constructor(state: State, file: StateFile<State>, faults: Faults) {
    this.state = state;
    this.#file = file;
    this.#faults = faults;
    for (const listing of state.listings) this.#announcedDepths.set(listing, depthOf(listing.book));
  }

  change<Result>(work: () => Result): Result {
    try {
      return work();
    } finally {
      if (this.#isUnsaved) this.#file.save(this.state);
      this.#isUnsaved = false;
      this.#hasSnapshot = false;
      for (const event of this.#events.splice(0)) for (const listener of this.listeners) listener(event);
    }
  }

  /** The house's quotes alone are not worth a save: they follow from the seed and the time. */
  needsSaving(): void {
    this.#isUnsaved = true;
  }

  update(user: User, changes: Partial<User>): void {
    if (!this.#hasSnapshot) this.#takeSnapshot();
    Object.assign(user, changes);
    this.needsSaving();
  }

  /** Once a change, so that a lagging read never sees half of one. */
  #takeSnapshot(): void {
    const nowMs = Date.now();
    this.#earlierUsers = [
      ...this.#earlierUsers.filter(({ untilMs }) => untilMs > nowMs - this.#faults.delayMs),
      ...this.state.users.map((user) => ({ untilMs: nowMs, user: { ...user } })),
    ];
    this.#hasSnapshot = true;
  }

  /** The account as the read side knows it, which under a lagging read is as it was a while ago. */
  read(user: User, occasion: Occasion): User {
    if (!this.#faults.strikes('laggingRead', occasion)) return user;
    this.#laggedAtMs = Date.now();
    const asOfMs = this.#laggedAtMs - this.#faults.delayMs;
    return (
      this.#earlierUsers.find((earlier) => earlier.user.id === user.id && earlier.untilMs > asOfMs)?.user ??
      user
    );
  }

  readsAsOfMs(): number {
    const laggingMs = Date.now() - this.#faults.delayMs;
    return this.#faults.mayStrike('laggingRead') || this.#laggedAtMs > laggingMs ? laggingMs : Date.now();
  }

  nextSerial(): number {
    return ++this.state.lastSerial;
  }

  find(ticker: string | undefined): Listing | undefined {
    return this.state.listings.find(({ script }) => script.key === ticker);
  }

  listing(ticker: string): Listing {
    const listing = this.find(ticker);
    if (!listing) throw new RangeError(`The simulator lists no market "${ticker}".`);
    return listing;
  }

  user(id: string): User {
    const user = this.state.users.find((each) => each.id === id);
    if (!user) throw new RangeError(`The simulator has no user "${id}".`);
    return user;
  }

  announce(event: ExchangeEvent): void {
    this.#events.push(event);
  }

  announceBook(listing: Listing, cause?: OwnOrder): void {
    const depth = depthOf(listing.book);
    const changes = changesBetween(this.#announcedDepths.get(listing) ?? { bids: [], asks: [] }, depth);
    this.#announcedDepths.set(listing, depth);
    for (const change of changes) this.announce({ kind: 'level', listing, change, cause });
    if (changes.length > 0) this.announce({ kind: 'ticker', listing });
  }

  printTrade(listing: Listing, terms: Omit<Trade, 'ticker' | 'atMs'>): void {
    const atMs = Math.max(Date.now(), (this.tape.at(-1)?.atMs ?? 0) + 1);
    const trade = { ...terms, ticker: listing.script.key, atMs };
    if (this.tape.push(trade) > tapeLengthMax) this.tape.shift();
    listing.lastPrice = trade.price;
    listing.lastCount = trade.count;
    listing.volume += trade.count;
    this.announce({ kind: 'trade', listing, trade });
  }
}
