import type { FastifyRequest } from 'fastify';
import { Refusal } from '#base/errors.ts';
import type { Caller } from '#core/actions/actor.ts';
import type { Core } from '#core/core.ts';
import { callerWithToken } from '#core/people/people.ts';
import type { Session, Sessions } from '#core/people/sessions.ts';
import { originOf, refuseCrossSite } from './origins.ts';

export type Authenticate = (request: FastifyRequest) => Promise<Caller>;

export const bearerOf = ({ headers }: FastifyRequest): string | undefined =>
  /^Bearer +(.+)$/i.exec(headers.authorization ?? '')?.[1];

/** Says who a request is from. */
export class Authentication {
  readonly #core: Core;
  /** The public address and the local one have a cookie each, since only HTTPS can take a secure one. */
  readonly #sessions = new Map<string, Promise<Sessions>>();

  constructor(core: Core) {
    this.#core = core;
  }

  baseOf(request: FastifyRequest): string {
    const { publicUrl } = this.#core;
    return originOf(this.#core, request) === publicUrl ? publicUrl : request.server.listeningOrigin;
  }

  sessionsFor(request: FastifyRequest): Promise<Sessions> {
    const base = this.baseOf(request);
    const sessions =
      this.#sessions.get(base) ??
      import('#core/people/sessions.ts').then(({ openSessions }) => openSessions(this.#core, base));
    this.#sessions.set(base, sessions);
    return sessions;
  }

  async sessionOf(request: FastifyRequest): Promise<Session | undefined> {
    const { cookie } = request.headers;
    const session =
      cookie === undefined ? undefined : await (await this.sessionsFor(request)).withCookie(cookie);
    if (session) refuseCrossSite(this.#core, request);
    return session;
  }

  readonly callerOf: Authenticate = async (request) => {
    if (request.headers.authorization !== undefined) {
      const token = bearerOf(request);
      const caller = token === undefined ? undefined : await callerWithToken(this.#core.db, token);
      if (caller) return caller;
      throw new Refusal('unauthenticated', 'The token is wrong, revoked or expired.');
    }
    const session = await this.sessionOf(request);
    if (session) return session.person;
    throw new Refusal('unauthenticated', 'Sign in, or send Authorization: Bearer <token>.');
  };
}
