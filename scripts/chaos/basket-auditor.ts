import { decimal, decimalText, UNIT } from '#connectors/simulators/common/decimal.ts';
import type { Books } from './books.ts';

/** Polymarket takes no smaller order, so less than this can be neither hedged nor sold. */
const DUST = 5n * UNIT;
const ENDINGS = ['denied', 'complete', 'unwound', 'missed', 'stopped'];

type Basket = Books['baskets'][number];

interface Traded {
  readonly size: bigint;
  /** What it cost with its fees or, for sales, brought after them. */
  readonly cash: bigint;
}

/** By the venue's own fills, which Kalshi may state as the other outcome's. */
function traded(books: Books, basket: Basket, market: string, side: 'buy' | 'sell'): Traded {
  const orders = books.orders.filter(
    (order) => order.basketId === basket.id && order.market === market && order.side === side,
  );
  let [size, cash] = [0n, 0n];
  for (const fill of books.theirs.flatMap(({ fills }) => fills)) {
    const order = orders.find(({ venueOrderId }) => venueOrderId === fill.orderId);
    if (!order) continue;
    const price = fill.outcome === order.outcome ? decimal(fill.price) : UNIT - decimal(fill.price);
    size += decimal(fill.size);
    cash += (price * decimal(fill.size)) / UNIT + (side === 'buy' ? 1n : -1n) * decimal(fill.fee);
  }
  return { size, cash };
}

function* keptToItsTerms(books: Books, basket: Basket): Iterable<string> {
  const orders = books.orders.filter(({ basketId }) => basketId === basket.id);
  const bought = new Map<string, number>();
  for (const { id, market, outcome, side, price, size, filled } of orders.toSorted((a, b) =>
    a.id < b.id ? -1 : 1,
  )) {
    const leg = basket.legs.find((each) => each.market === market && each.outcome === outcome);
    const before = bought.get(market) ?? 0;
    if (!leg || (side === 'buy' && (price > leg.price || before + size > basket.size)))
      yield `order ${id} went beyond the terms of basket ${basket.id}`;
    if (side === 'buy') bought.set(market, before + filled);
  }
}

function* endedSafely(books: Books, basket: Basket): Iterable<string> {
  const { id, status, alert, unwindLossMax } = basket;
  const legs = basket.legs.map(({ market }) => {
    const [bought, sold] = [traded(books, basket, market, 'buy'), traded(books, basket, market, 'sell')];
    const loss = sold.size === 0n ? 0n : (bought.cash * sold.size) / bought.size - sold.cash;
    return { market, kept: bought.size - sold.size, loss };
  });
  const loss = legs.reduce((sum, leg) => sum + leg.loss, 0n);
  if (loss > BigInt(unwindLossMax)) yield `basket ${id} lost ${decimalText(loss)} unwinding, past its bound`;

  for (const { market, kept } of legs) {
    if (!legs.some((other) => kept - other.kept >= DUST)) continue;
    const isTold = status === 'stopped' && alert?.includes(market) && books.alerted.includes(`basket:${id}`);
    if (!isTold) yield `basket ${id} is ${status} and unhedged in ${market}, and nobody was told`;
  }
}

/** Each basket has ended, inside its terms, and either level or with an alert that names its unhedged leg. */
export function* basketsAreSound(books: Books): Iterable<string> {
  for (const basket of books.baskets) {
    yield* keptToItsTerms(books, basket);
    if (ENDINGS.includes(basket.status)) yield* endedSafely(books, basket);
    else yield `basket ${basket.id} was left ${basket.status}`;
  }
}
