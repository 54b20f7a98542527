import type { FastifyInstance, FastifyRequest } from 'fastify';
import { Refusal } from '#base/errors.ts';
import type { Caller } from '#core/actions/actor.ts';
import type { Core } from '#core/core.ts';
import { callerWithToken, SIGN_IN_PATH } from '#core/people/people.ts';
import type { Sessions } from '#core/people/sessions.ts';

const SIGN_OUT_PATH = '/api/auth/sign-out';

export type Authenticate = (request: FastifyRequest) => Promise<Caller>;

/** A browser sends its cookie on any page's behalf, even a page on another port of this machine. */
function refuseCrossSite({ method, headers }: FastifyRequest): void {
  if (method === 'GET' || method === 'HEAD') return;
  const { origin, host, 'sec-fetch-site': site } = headers;
  const isOurs =
    site === undefined ? origin === undefined || URL.parse(origin)?.host === host : site === 'same-origin';
  if (!isOurs) throw new Refusal('forbidden', 'A page on another site may not act for a signed-in browser.');
}

/** Adds the routes that sign a browser in and out, and gives the function that says who a request is from. */
export function addAuthentication(app: FastifyInstance, core: Core): Authenticate {
  let loading: Promise<Sessions> | undefined;
  const sessions = (): Promise<Sessions> =>
    (loading ??= import('#core/people/sessions.ts').then(({ openSessions }) =>
      openSessions(core, app.listeningOrigin),
    ));

  const passToLibrary = async (request: FastifyRequest): Promise<Response> => {
    refuseCrossSite(request);
    const headers = new Headers({ origin: app.listeningOrigin });
    for (const name of ['cookie', 'user-agent'] as const) headers.set(name, request.headers[name] ?? '');
    return (await sessions()).handle(
      new Request(new URL(request.url, app.listeningOrigin), { method: request.method, headers }),
    );
  };
  // No HEAD route: a link preview must not use the link up.
  app.get(SIGN_IN_PATH, { exposeHeadRoute: false }, passToLibrary);
  app.post(SIGN_OUT_PATH, passToLibrary);

  return async (request) => {
    const { authorization, cookie } = request.headers;
    if (authorization !== undefined) {
      const token = /^Bearer +(.+)$/i.exec(authorization)?.[1];
      const caller = token === undefined ? undefined : await callerWithToken(core.db, token);
      if (caller) return caller;
      throw new Refusal('unauthenticated', 'The token is wrong, revoked or expired.');
    }
    const person = cookie === undefined ? undefined : await (await sessions()).personWithCookie(cookie);
    if (!person) throw new Refusal('unauthenticated', 'Sign in, or send Authorization: Bearer <token>.');
    refuseCrossSite(request);
    return person;
  };
}

export const authenticationPaths = {
  [SIGN_IN_PATH]: {
    get: {
      summary: 'Open a sign-in link',
      security: [],
      parameters: [{ name: 'token', in: 'query', required: true, schema: { type: 'string' } }],
      responses: { 302: { description: 'To the desk with a session cookie, or to the sign-in page.' } },
    },
  },
  [SIGN_OUT_PATH]: {
    post: {
      summary: "End the browser's session",
      security: [],
      responses: { 200: { description: 'Done.' } },
    },
  },
};
