import type { Selectable } from 'kysely';
import type { Db, Tables } from '#base/database/database.ts';
import { workingStates } from '#markets/order-states.ts';
import type { Api } from './api.ts';
import type { House } from './house.ts';
import type { Postgres } from './postgres.ts';
import type { SimulatedVenue } from './venues.ts';
import type { Vigils } from './vigils.ts';

/** Everything that one run has started. Only its live desk has orders, so queries name no company. */
export interface Stage {
  readonly seed: number;
  readonly companyId: string;
  readonly postgres: Postgres;
  readonly vigils: Vigils;
  readonly api: Api;
  readonly venues: readonly SimulatedVenue[];
  readonly house: House;
}

export type Order = Selectable<Tables['orders']>;

export function workingOrders(db: Db): Promise<Order[]> {
  return db.selectFrom('orders').selectAll().where('status', 'in', workingStates).orderBy('id').execute();
}
