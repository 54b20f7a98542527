import type { Page } from '#core/actions/paging.ts';
import type { BuiltinRun } from '#core/agents/roles.ts';
import { listCandles, listMarkets } from '#desk/market-data/actions.ts';
import type { Candle } from '#markets/candles.ts';

const CANDLES_READ = 120;

/** The ids of the records of one kind that woke the run, such as its signals. */
export function causesOf({ wakes }: BuiltinRun, kind: string): string[] {
  const ids = wakes.flatMap(({ cause }) =>
    cause?.startsWith(`${kind}:`) ? [cause.slice(kind.length + 1)] : [],
  );
  return [...new Set(ids)];
}

/** A heartbeat, a person, a new strategy or a new successor asks for a look at everything, where an event names its own market. */
export function isFullRound({ wakes }: BuiltinRun): boolean {
  return wakes.some(({ reason }) => ['heartbeat', 'manual', 'new-strategy', 'shadow'].includes(reason));
}

export async function everyItem<Item>(
  read: (page: { limit: number; cursor?: string }) => Promise<Page<Item>>,
): Promise<Item[]> {
  const items: Item[] = [];
  for (let cursor: string | null | undefined; cursor !== null;) {
    const page = await read({ limit: 500, cursor });
    items.push(...page.items);
    cursor = page.nextCursor;
  }
  return items;
}

export async function marketsToLookAt(run: BuiltinRun): Promise<string[]> {
  if (!isFullRound(run)) return causesOf(run, 'market');
  return (await everyItem((page) => run.call(listMarkets, { ...page, status: 'open' }))).map(({ id }) => id);
}

/** Oldest first. */
export async function recentCandles(run: BuiltinRun, id: string): Promise<Candle[]> {
  const { items } = await run.call(listCandles, { id, limit: CANDLES_READ });
  return items.map((candle) => ({ ...candle, startMs: candle.start.getTime() })).toReversed();
}

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;
