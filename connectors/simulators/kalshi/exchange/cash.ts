import { randomUUID } from 'node:crypto';
import { type Micros, total } from '../../common/decimal.ts';
import type { Exchange } from './exchange.ts';
import type { Purse, User } from './state.ts';

export function isIn(purse: Purse, row: Purse): boolean {
  return row.subaccount === purse.subaccount && row.shard === purse.shard;
}

/** Whatever is left out of `where` is summed over. */
export function cashOf(
  user: User,
  where: { subaccount?: number | undefined; shard?: number | undefined },
): Micros {
  const purses = user.cash.filter(
    ({ subaccount, shard }) =>
      subaccount === (where.subaccount ?? subaccount) && shard === (where.shard ?? shard),
  );
  return total(purses.map(({ amount }) => amount));
}

export function addCash(exchange: Exchange, user: User, { subaccount, shard }: Purse, change: Micros): void {
  const purse = { subaccount, shard, amount: cashOf(user, { subaccount, shard }) + change };
  exchange.update(user, { cash: [...user.cash.filter((row) => !isIn(purse, row)), purse] });
}

export function moveCash(exchange: Exchange, user: User, from: Purse, to: Purse, amount: Micros): void {
  addCash(exchange, user, from, -amount);
  addCash(exchange, user, to, amount);
}

export function fund(exchange: Exchange, user: User, purse: Purse, amount: Micros): void {
  if (cashOf(user, purse) + amount < 0n)
    throw new RangeError(`Shard ${purse.shard} holds less than that withdrawal.`);
  addCash(exchange, user, purse, amount);
  const funding = { id: randomUUID(), serial: exchange.nextSerial(), amount, atMs: Date.now() };
  exchange.update(user, { fundings: [...user.fundings, funding] });
}
