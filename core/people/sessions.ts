import { betterAuth, type BetterAuthPlugin } from 'better-auth';
import { createAuthEndpoint, getSessionFromCtx, isAPIError } from 'better-auth/api';
import { deleteSessionCookie, setSessionCookie } from 'better-auth/cookies';
import { z } from 'zod';
import { sha256Hex } from '#base/crypto/hash.ts';
import { newId } from '#base/ids.ts';
import type { PersonActor } from '../actions/actor.ts';
import type { Core } from '../core.ts';
import { endSession, redeemSignInLink } from './people.ts';

export interface Session {
  readonly person: PersonActor;
  readonly token: string;
}

/** Browser sessions. This module is heavy, so it is imported when the first browser arrives. */
export interface Sessions {
  /** Answers a request under `/api/auth`. */
  handle(request: Request): Promise<Response>;
  /** For a person who has proved who they are. Gives the `Set-Cookie` headers. */
  start(personId: string): Promise<string[]>;
  withCookie(cookie: string): Promise<Session | undefined>;
}

/** The library's own magic links need it loaded to make one, and every start prints a link. */
function signInLinks(core: Core): BetterAuthPlugin {
  const options = { method: 'GET', query: z.object({ token: z.string().catch('') }) } as const;
  const openLink = createAuthEndpoint('/link', options, async (request) => {
    const { internalAdapter } = request.context;
    const personId = await redeemSignInLink(core, request.query.token);
    const user = personId === undefined ? null : await internalAdapter.findUserById(personId);
    if (user)
      await setSessionCookie(request, { session: await internalAdapter.createSession(user.id), user });
    throw request.redirect(user || (await getSessionFromCtx(request)) ? '/' : '/sign-in?error=link');
  });
  return { id: 'sign-in-links', endpoints: { openLink } };
}

/** In place of the library's own, which is not audited and reports success when the session could not be ended. */
function auditedSignOut(core: Core): BetterAuthPlugin {
  const signOut = createAuthEndpoint('/sign-out', { method: 'POST' }, async (request) => {
    const { secret, authCookies } = request.context;
    const token = await request.getSignedCookie(authCookies.sessionToken.name, secret);
    if (token) await endSession(core, token);
    deleteSessionCookie(request);
    return request.json({ success: true });
  });
  return { id: 'audited-sign-out', endpoints: { signOut } };
}

/** No route leads here. */
const startSession = createAuthEndpoint(
  '/start-session',
  { method: 'POST', body: z.object({ personId: z.string() }), metadata: { SERVER_ONLY: true } },
  async (request) => {
    const { internalAdapter } = request.context;
    const user = (await internalAdapter.findUserById(request.body.personId))!;
    await setSessionCookie(request, { session: await internalAdapter.createSession(user.id), user });
  },
);

export function openSessions(core: Core, origin: string): Sessions {
  const auth = betterAuth({
    baseURL: origin,
    secret: core.keys.sessions,
    database: { db: core.db, type: 'postgres' },
    user: { modelName: 'people', additionalFields: { operator: { type: 'boolean', input: false } } },
    session: { modelName: 'authSessions', expiresIn: 30 * 24 * 60 * 60 },
    account: { modelName: 'authAccounts' },
    verification: { modelName: 'authVerifications' },
    plugins: [signInLinks(core), auditedSignOut(core), { id: 'start-session', endpoints: { startSession } }],
    onAPIError: { throw: true },
    // A link's token cannot be guessed. Passwords have a limit of their own, which all servers share.
    rateLimit: { enabled: false },
    telemetry: { enabled: false },
    logger: { level: 'error', log: (_level, message) => core.log.warn(message) },
    advanced: {
      // Cookies ignore ports, so two instances on one machine would otherwise sign each other out.
      cookiePrefix: `vigil-${sha256Hex(core.keys.sessions).slice(0, 8)}`,
      useSecureCookies: origin.startsWith('https:'),
      database: { generateId: newId },
    },
  });

  return {
    handle: auth.handler,
    async start(personId) {
      const { headers } = await auth.api.startSession({ body: { personId }, returnHeaders: true });
      return headers.getSetCookie();
    },
    async withCookie(cookie) {
      const session = await auth.api
        .getSession({
          headers: new Headers({ cookie }),
          query: { disableRefresh: true },
        })
        .catch((error: unknown) => {
          // The library wraps a database failure, which would hide an outage.
          throw isAPIError(error) ? (error.body?.cause ?? error.cause ?? error) : error;
        });
      if (!session) return undefined;
      const { id, name, operator } = session.user;
      return { person: { kind: 'person', id, name, operator }, token: session.session.token };
    },
  };
}
