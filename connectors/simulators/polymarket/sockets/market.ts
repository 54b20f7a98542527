import { z } from 'zod';
import { changesBetween, depthOf, type Depth } from '../../common/book.ts';
import { decimalText } from '../../common/decimal.ts';
import type { FrameKind, Peer } from '../../common/peer.ts';
import type { SocketRoute } from '../../common/server.ts';
import { transactionHashOf, type Wire } from '../account-views.ts';
import { topOf, wireBook, worthOf } from '../book-views.ts';
import { findToken, type Token } from '../exchange/markets.ts';
import { ofOutcome, outcomeLabels, outcomes } from '../exchange/outcomes.ts';
import type { Market, Trade, Venue } from '../state.ts';
import { converse } from './conversation.ts';

const Subscription = z.object({
  assets_ids: z.array(z.string()),
  operation: z.enum(['subscribe', 'unsubscribe']).default('subscribe'),
  custom_feature_enabled: z.boolean().optional(),
});

interface Listener {
  readonly peer: Peer;
  readonly assets: Set<string>;
  wantsCustom: boolean;
}

function tokensOf(market: Market): Token[] {
  return outcomes.map((outcome) => ({ market, outcome }));
}

function bestOf(token: Token): Wire {
  const { bid, ask } = topOf(token);
  return { best_bid: decimalText(bid), best_ask: decimalText(ask) };
}

function identityOf({ gammaId, conditionId, tokens, script }: Market): Wire {
  const tags = [script.category.toLowerCase()];
  return { id: gammaId, market: conditionId, assets_ids: [tokens.yes, tokens.no], tags };
}

export class MarketSocket implements SocketRoute {
  readonly path = '/ws/market';
  readonly #venue: Venue;
  readonly #listeners = new Set<Listener>();
  /** By condition id: the book as listeners last heard of it. */
  readonly #published = new Map<string, Depth>();

  constructor(venue: Venue) {
    this.#venue = venue;
    for (const { conditionId, book } of Object.values(venue.state.markets)) {
      this.#published.set(conditionId, depthOf(book));
    }
    venue.events.on('book', (market) => this.#publishChanges(market));
    venue.events.on('matched', (market, trade) => this.#publishTrade(market, trade));
    venue.events.on('listed', (market) => this.#publishListing(market));
    venue.events.on('resolved', (market) => this.#publishResult(market));
    venue.events.on('tick', (market, oldTick) => {
      const ticks = { old_tick_size: decimalText(oldTick), new_tick_size: decimalText(market.tick) };
      for (const token of tokensOf(market)) this.#sendAbout(token, 'tick_size_change', ticks);
    });
  }

  accept(): (peer: Peer) => void {
    return (peer) => {
      const listener = { peer, assets: new Set<string>(), wantsCustom: false };
      this.#listeners.add(listener);
      peer.onClose(() => this.#listeners.delete(listener));
      converse(peer, (message) => this.#subscribe(listener, message));
    };
  }

  #subscribe(listener: Listener, message: unknown): boolean {
    const { data } = Subscription.safeParse(message);
    if (!data) return false;
    listener.wantsCustom = data.custom_feature_enabled ?? listener.wantsCustom;
    const snapshots: Wire[] = [];
    for (const id of data.assets_ids) {
      const token = findToken(this.#venue.state, id);
      if (data.operation === 'unsubscribe') listener.assets.delete(id);
      else if (token && !listener.assets.has(id)) {
        listener.assets.add(id);
        if (!token.market.result) snapshots.push(this.#snapshot(token));
      }
    }
    if (snapshots.length > 0) listener.peer.send(snapshots);
    return true;
  }

  #snapshot(token: Token): Wire {
    const { min_order_size: _size, neg_risk: _negRisk, ...book } = wireBook(token, this.#venue.nowMs());
    return { ...book, event_type: 'book' };
  }

  #following(tokens: readonly Token[]): Listener[] {
    return [...this.#listeners].filter(({ assets }) =>
      tokens.some(({ market, outcome }) => assets.has(market.tokens[outcome])),
    );
  }

  #send(listeners: readonly Listener[], type: string, fields: Wire, kind: FrameKind = 'data'): void {
    const frame = { ...fields, timestamp: String(this.#venue.nowMs()), event_type: type };
    const isCustom = ['best_bid_ask', 'new_market', 'market_resolved'].includes(type);
    for (const { peer, wantsCustom } of listeners) if (wantsCustom || !isCustom) peer.send(frame, kind);
  }

  #sendAbout(token: Token, type: string, fields: Wire): void {
    const { conditionId, tokens } = token.market;
    this.#send(this.#following([token]), type, {
      market: conditionId,
      asset_id: tokens[token.outcome],
      ...fields,
    });
  }

  #publishChanges(market: Market): void {
    const earlier = this.#published.get(market.conditionId) ?? { bids: [], asks: [] };
    const later = depthOf(market.book);
    this.#published.set(market.conditionId, later);
    const tokens = tokensOf(market);
    const listeners = this.#following(tokens);
    const changes = changesBetween(earlier, later);
    if (listeners.length === 0 || changes.length === 0) return;

    const hashes = tokens.map((token) => wireBook(token, this.#venue.nowMs()).hash);
    const entries = changes.flatMap(({ side, price, after }) =>
      tokens.map((token, index) => ({
        asset_id: market.tokens[token.outcome],
        price: decimalText(ofOutcome(token.outcome, price)),
        size: decimalText(after),
        side: (side === 'bid') === (token.outcome === 'yes') ? 'BUY' : 'SELL',
        hash: hashes[index],
        ...bestOf(token),
      })),
    );
    this.#send(listeners, 'price_change', { market: market.conditionId, price_changes: entries }, 'book');
    if ((['bids', 'asks'] as const).every((side) => earlier[side][0]?.[0] === later[side][0]?.[0])) return;
    for (const token of tokens) {
      const { bid, ask } = topOf(token);
      this.#sendAbout(token, 'best_bid_ask', { ...bestOf(token), spread: decimalText(ask - bid) });
    }
  }

  #publishTrade(market: Market, trade: Trade): void {
    const { outcome, side, size } = trade.taker;
    this.#publishChanges(market);
    for (const token of tokensOf(market)) {
      for (const { peer } of this.#following([token])) peer.send([this.#snapshot(token)], 'book');
    }
    this.#sendAbout({ market, outcome }, 'last_trade_price', {
      price: decimalText(ofOutcome(outcome, market.lastPrice!)),
      size: decimalText(size),
      side,
      fee_rate_bps: '0',
      transaction_hash: transactionHashOf(trade),
    });
  }

  #publishListing(market: Market): void {
    this.#send([...this.#listeners], 'new_market', {
      ...identityOf(market),
      condition_id: market.conditionId,
      question: market.script.question,
      slug: market.script.key.toLowerCase(),
      outcomes: Object.values(outcomeLabels),
      order_price_min_tick_size: decimalText(market.tick),
    });
  }

  #publishResult(market: Market): void {
    const [yes, no] = tokensOf(market).map(worthOf);
    // No 50/50 result has been seen on the wire, so this names no winner for one.
    const winner = yes === no ? undefined : yes! > no! ? 'yes' : 'no';
    this.#send(this.#following(tokensOf(market)), 'market_resolved', {
      ...identityOf(market),
      winning_asset_id: winner ? market.tokens[winner] : '',
      winning_outcome: winner ? outcomeLabels[winner] : '',
    });
  }
}
