import { Rejection, type Reply, type Request, type Route } from '../../common/routes.ts';
import { authenticate, isSigned, requireScope } from '../auth.ts';
import type { Exchange } from '../exchange/exchange.ts';
import { expireOrders } from '../exchange/orders.ts';
import type { Key, Scope, User } from '../exchange/state.ts';
import { Buckets, defaultCost } from './limits.ts';
import { Query } from './query.ts';

export const restRoot = '/trade-api/v2';

export interface Call {
  readonly request: Request;
  readonly query: Query;
}

export interface SignedCall extends Call {
  readonly key: Key;
  readonly user: User;
}

/** Makes routes that check signatures, scopes and rate limits before their handler runs. */
export class Api {
  readonly exchange: Exchange;
  readonly buckets = new Buckets();
  /** How far the venue's clock is ahead, for signatures and the `Date` header. */
  clockSkewMs = 0;
  pageRowsMax = Infinity;

  constructor(exchange: Exchange) {
    this.exchange = exchange;
  }

  authenticate(request: Request): Key {
    return authenticate(this.exchange.state.keys, request, Date.now() + this.clockSkewMs);
  }

  /** Needs no key, but checks and charges one that is given. */
  open(path: string, answer: (call: Call) => unknown): Route {
    return this.#route('GET', path, (call) => {
      if (isSigned(call.request)) this.buckets.chargeRead(this.#signed(call).user, defaultCost);
      return { status: 200, body: answer(call) };
    });
  }

  read(path: string, answer: (call: SignedCall) => unknown, cost = defaultCost): Route {
    return this.#route('GET', path, (unsigned) => {
      const call = this.#signed(unsigned);
      requireScope(call.key, 'read');
      this.buckets.chargeRead(call.user, cost);
      return { status: 200, body: answer(call) };
    });
  }

  /** A read of the portfolio, which can lag. */
  portfolio(path: string, answer: (call: SignedCall) => unknown, cost = defaultCost): Route {
    return this.read(
      path,
      (call) => answer({ ...call, user: this.exchange.read(call.user, call.request) }),
      cost,
    );
  }

  /** The handler charges the buckets, since cost and shard depend on the body. */
  write(method: string, path: string, scope: Scope, act: (call: SignedCall) => Reply): Route {
    return this.#route(method, path, (unsigned) => {
      const call = this.#signed(unsigned);
      requireScope(call.key, scope);
      return act(call);
    });
  }

  #signed(call: Call): SignedCall {
    const key = this.authenticate(call.request);
    return { ...call, key, user: this.exchange.user(key.userId) };
  }

  #route(method: string, path: string, answer: (call: Call) => Reply): Route {
    const handle = (request: Request): Reply => {
      const headers = { date: new Date(Date.now() + this.clockSkewMs).toUTCString() };
      const call = { request, query: new Query(request.query, this.pageRowsMax) };
      this.exchange.change(() => expireOrders(this.exchange));
      try {
        return { ...this.exchange.change(() => answer(call)), headers };
      } catch (error) {
        if (error instanceof Rejection) return { ...error.reply, headers };
        throw error;
      }
    };
    return { method, path: restRoot + path, handle };
  }
}
