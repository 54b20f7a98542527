import { randomUUID } from 'node:crypto';
import { absolute, type Micros, PENNY, times, total, UNIT } from '../../common/decimal.ts';
import type { Route } from '../../common/routes.ts';
import { subaccountFor } from '../auth.ts';
import { rejection } from '../errors.ts';
import { addCash, cashOf, moveCash } from '../exchange/cash.ts';
import { freeCash } from '../exchange/collateral.ts';
import type { Exchange } from '../exchange/exchange.ts';
import { type Purse, shards } from '../exchange/state.ts';
import { cents, dollars, seconds } from '../shapes/numbers.ts';
import type { Api, SignedCall } from './api.ts';
import { Body, required } from './body.ts';
import { defaultCost } from './limits.ts';
import { subaccountMax } from './query.ts';

/** A shard transfer counts in ten-thousandths of a dollar. */
const shardTransferUnit = 100n;
const shardMax = shards.length - 1;

export function cashRoutes(api: Api): Route[] {
  const { exchange, buckets } = api;
  const fundings = (name: string, sign: bigint): Route =>
    api.portfolio(`/portfolio/${name}`, ({ query, user }) => {
      const { rows, cursor } = query.page(user.fundings.filter(({ amount }) => amount * sign > 0n));
      const shapes = rows.map(({ id, amount, atMs }) => ({
        id,
        status: 'applied',
        type: 'ach',
        amount_cents: cents(absolute(amount)),
        fee_cents: 0,
        created_ts: seconds(atMs),
        finalized_ts: seconds(atMs),
      }));
      return { [name]: shapes, cursor };
    });
  return [
    api.portfolio('/portfolio/balance', (call) => {
      buckets.chargeBalance(call.user);
      return balance(exchange, call);
    }),
    fundings('deposits', 1n),
    fundings('withdrawals', -1n),
    api.portfolio('/portfolio/subaccounts/balances', (call) => ({
      subaccount_balances: pursesOf(call).map((purse) => ({
        subaccount_number: purse.subaccount,
        exchange_index: purse.shard,
        balance: dollars(cashOf(call.user, purse)),
        updated_ts: seconds(Date.now()),
      })),
    })),
    api.read('/portfolio/subaccounts/netting', (call) => ({
      netting_configs: pursesOf(call).map(({ subaccount, shard }) => ({
        subaccount_number: subaccount,
        exchange_index: shard,
        enabled: false,
      })),
    })),
    api.write('POST', '/portfolio/subaccounts', 'write', ({ user }) => {
      buckets.chargeWrite(user, defaultCost);
      const subaccount = Math.max(...user.cash.map((purse) => purse.subaccount)) + 1;
      if (subaccount > subaccountMax) throw rejection(400, 'invalid_parameters', 'too many subaccounts');
      addCash(exchange, user, { subaccount, shard: 0 }, 0n);
      return { status: 201, body: { subaccount_number: subaccount } };
    }),
    api.write('POST', '/portfolio/subaccounts/transfer', 'write::transfer', (call) => {
      const body = Body.parse(call.request.body);
      const shard = body.integer('exchange_index', 0, shardMax) ?? 0;
      const purse = (name: string): Purse => ({
        shard,
        subaccount: required(name, body.integer(name, 0, subaccountMax)),
      });
      const amount = BigInt(required('amount_cents', body.integer('amount_cents', 1))) * PENNY;
      const id = required('client_transfer_id', body.text('client_transfer_id'));
      transfer(api, call, { id, from: purse('from_subaccount'), to: purse('to_subaccount'), amount });
      return { status: 200, body: {} };
    }),
    api.write('POST', '/portfolio/intra_exchange_instance_transfer', 'write::transfer', (call) => {
      const body = Body.parse(call.request.body);
      const purse = (end: string): Purse => {
        body.choice(end, ['event_contract']);
        return { subaccount: 0, shard: body.integer(`${end}_exchange_shard`, 0, shardMax) ?? 0 };
      };
      const amount = BigInt(required('amount', body.integer('amount', 1))) * shardTransferUnit;
      const id = body.text('client_transfer_id') ?? randomUUID();
      transfer(api, call, { id, from: purse('source'), to: purse('destination'), amount });
      return { status: 200, body: { transfer_id: id } };
    }),
  ];
}

function pursesOf({ user, key }: SignedCall): Purse[] {
  return user.cash.filter(({ subaccount }) => subaccount === (key.subaccount ?? subaccount));
}

/** Resting orders do not lower it. */
function balance(exchange: Exchange, { query, key, user }: SignedCall): object {
  const subaccount = subaccountFor(key, query.subaccount()) ?? 0;
  const shard = query.integer('exchange_index');
  const cash = cashOf(user, { subaccount, shard });
  const worths = user.positions
    .filter((position) => position.subaccount === subaccount && position.shard === (shard ?? position.shard))
    .map(({ ticker, net }) => {
      const { lastPrice } = exchange.listing(ticker);
      return times(absolute(net), net > 0n ? lastPrice : UNIT - lastPrice, 'down');
    });
  // The breakdown sums every subaccount, so a locked key does not get it.
  const breakdown = shards
    .filter((each) => user.cash.some((purse) => purse.shard === each))
    .map((each) => ({ exchange_index: each, balance: dollars(cashOf(user, { shard: each })) }));
  return {
    balance: cents(cash),
    balance_dollars: dollars(cash),
    balance_breakdown: key.subaccount === undefined ? breakdown : undefined,
    portfolio_value: cents(total(worths)),
    updated_ts: seconds(Date.now()),
  };
}

function transfer(
  { exchange, buckets }: Api,
  { key, user }: SignedCall,
  { id, from, to, amount }: { id: string; from: Purse; to: Purse; amount: Micros },
): void {
  buckets.chargeWrite(user, defaultCost);
  for (const { subaccount } of [from, to]) subaccountFor(key, subaccount);
  if (user.transferIds.includes(id)) return;
  if (freeCash(exchange, user, from) < amount) throw rejection(400, 'insufficient_balance');
  moveCash(exchange, user, from, to, amount);
  exchange.update(user, { transferIds: [...user.transferIds, id] });
}
