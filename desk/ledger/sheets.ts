import { z } from 'zod';
import type { Cell } from '#base/csv.ts';
import type { AnyAction } from '#core/actions/action.ts';
import type { Caller } from '#core/actions/actor.ts';
import type { Page } from '#core/actions/paging.ts';
import { perform } from '#core/actions/perform.ts';
import type { Core } from '#core/core.ts';
import { listFills, listOrders } from '../orders/actions.ts';
import { getPortfolio, listSettlements } from './actions.ts';
import { getRealisedProfit } from './realised.ts';

export interface SheetReader {
  readonly core: Core;
  readonly caller: Caller;
  readonly companyId: string;
}

type Row = Record<string, Cell>;

/** A list as a spreadsheet has it. Its columns are the fields of the same name in the API. */
export interface Sheet {
  readonly columns: readonly string[];
  readonly read: (reader: SheetReader, cursor: string | undefined) => Promise<Page<Row>>;
}

async function replyOf({ core, ...by }: SheetReader, action: AnyAction, input: object): Promise<unknown> {
  return z.encode(action.output, await perform(core, action, { ...by, input }));
}

const paged = (action: AnyAction, columns: string[]): Sheet => ({
  columns,
  read: async (reader, cursor) => (await replyOf(reader, action, { limit: 500, cursor })) as Page<Row>,
});

const whole = (action: AnyAction, field: string, columns: string[]): Sheet => ({
  columns,
  read: async (reader) => ({
    items: ((await replyOf(reader, action, {})) as Record<string, Row[]>)[field]!,
    nextCursor: null,
  }),
});

const holding = ['market', 'marketTitle', 'outcome', 'size'];

export const sheets: ReadonlyMap<string, Sheet> = new Map([
  [
    'orders',
    paged(listOrders, [
      'at',
      ...holding,
      'side',
      'price',
      'type',
      'status',
      'filled',
      'strategy',
      'id',
      'venueOrderId',
    ]),
  ],
  [
    'fills',
    paged(listFills, ['at', ...holding, 'side', 'price', 'fee', 'liquidity', 'status', 'id', 'orderId']),
  ],
  [
    'settlements',
    paged(listSettlements, [
      'at',
      ...holding,
      'payout',
      'resultSource',
      'cost',
      'fees',
      'proceeds',
      'profit',
      'id',
    ]),
  ],
  [
    'positions',
    whole(getPortfolio, 'positions', [...holding, 'cost', 'fees', 'mark', 'markStale', 'value', 'profit']),
  ],
  ['profit', whole(getRealisedProfit, 'rows', ['month', 'strategy', 'realised', 'fees', 'profit'])],
]);
