import type { Route } from '../../common/routes.ts';
import { shards } from '../exchange/state.ts';
import { seconds, time } from '../shapes/numbers.ts';
import { type Api, restRoot } from './api.ts';
import { cheapCost, defaultCost, limitsOf } from './limits.ts';

const cheapRoutes = [
  ['DELETE', '/portfolio/events/orders'],
  ['DELETE', '/portfolio/events/orders/:order_id'],
  ['DELETE', '/portfolio/events/orders/batched'],
  ['GET', '/portfolio/orders/:order_id'],
] as const;

export function accountRoutes(api: Api): Route[] {
  const { exchange } = api;
  return [
    api.open('/exchange/status', () => {
      const { pause } = exchange.state;
      const flags = {
        exchange_active: pause !== 'exchange',
        trading_active: pause === 'none',
        intra_exchange_transfers_active: true,
      };
      const statuses = shards.map((shard) => ({
        exchange_index: shard,
        description: `Shard ${shard}`,
        ...flags,
      }));
      return { ...flags, exchange_index_statuses: statuses };
    }),
    api.open('/exchange/user_data_timestamp', () => ({ as_of_time: time(exchange.readsAsOfMs()) })),
    api.open('/account/endpoint_costs', () => ({
      default_cost: defaultCost,
      endpoint_costs: cheapRoutes.map(([method, path]) => ({
        method,
        path: restRoot + path,
        cost: cheapCost,
      })),
    })),
    api.read('/account/limits', ({ user }) => ({
      usage_tier: user.tier,
      ...limitsOf(user.tier),
      grants: [],
    })),
    api.read('/communications/id', ({ user }) => ({ communications_id: user.id })),
    api.read('/api_keys', ({ user }) => ({
      api_keys: exchange.state.keys
        .filter(({ userId }) => userId === user.id)
        .map(({ id, scopes, subaccount }) => ({ api_key_id: id, name: 'Simulated key', scopes, subaccount })),
      api_key_region_expiration_ts: user.regionExpiresAtMs && seconds(user.regionExpiresAtMs),
    })),
  ];
}
