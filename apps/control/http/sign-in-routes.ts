import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { validate } from '#core/actions/validate.ts';
import type { Core } from '#core/core.ts';
import {
  acceptInvitation,
  describeInvitation,
  invitationTokenSchema,
  joiningSchema,
  offerSchema,
} from '#core/people/joining.ts';
import {
  changePassword,
  credentialsSchema,
  passwordChangeSchema,
  signInWithPassword,
} from '#core/people/passwords.ts';
import { SIGN_IN_PATH } from '#core/people/people.ts';
import type { Authentication } from './authentication.ts';
import { refuseCrossSite } from './origins.ts';

const paths = {
  signIn: '/api/auth/sign-in',
  signOut: '/api/auth/sign-out',
  password: '/api/auth/password',
  invitation: '/api/auth/invitation',
  join: '/api/auth/join',
} as const;
const BODY_BYTES_MAX = 4_000;

/** What a browser does about its own session. None is an action, since no token may do it. */
export function addSignInRoutes(app: FastifyInstance, core: Core, authentication: Authentication): void {
  const options = {
    bodyLimit: BODY_BYTES_MAX,
    onRequest: async (request: FastifyRequest): Promise<void> => refuseCrossSite(core, request),
  };
  const passToLibrary = async (request: FastifyRequest): Promise<Response> => {
    const base = authentication.baseOf(request);
    const headers = new Headers({ origin: base });
    for (const name of ['cookie', 'user-agent'] as const) headers.set(name, request.headers[name] ?? '');
    const sessions = await authentication.sessionsFor(request);
    return sessions.handle(new Request(new URL(request.url, base), { method: request.method, headers }));
  };
  const startSession = async (
    request: FastifyRequest,
    reply: FastifyReply,
    personId: string,
  ): Promise<void> =>
    void reply.header('set-cookie', await (await authentication.sessionsFor(request)).start(personId));

  // No HEAD route: a link preview must not use the link up.
  app.get(SIGN_IN_PATH, { exposeHeadRoute: false }, passToLibrary);
  app.post(paths.signOut, options, passToLibrary);
  app.post(paths.signIn, options, async (request, reply) => {
    const personId = await signInWithPassword(core, request.ip, validate(credentialsSchema, request.body));
    await startSession(request, reply, personId);
    return {};
  });
  app.put(paths.password, options, async (request) => {
    const session = await authentication.sessionOf(request);
    if (!session) throw new Refusal('unauthenticated', 'Only a signed-in browser can set a password.');
    const by = { person: session.person, sessionToken: session.token, address: request.ip };
    await changePassword(core, by, validate(passwordChangeSchema, request.body));
    return {};
  });
  app.post(paths.invitation, options, async (request) => {
    const { token } = validate(invitationTokenSchema, request.body);
    return describeInvitation(core, token, (await authentication.sessionOf(request))?.person.id);
  });
  app.post(paths.join, options, async (request, reply) => {
    const by = { address: request.ip, signedInId: (await authentication.sessionOf(request))?.person.id };
    const { personId, companyId } = await acceptInvitation(core, by, validate(joiningSchema, request.body));
    if (personId !== by.signedInId) await startSession(request, reply, personId);
    return { companyId };
  });
}

function operation(summary: string, body: z.ZodType, reply: z.ZodType = z.object({})): object {
  const json = (schema: z.ZodType): object => ({
    'application/json': { schema: z.toJSONSchema(schema, { io: 'input' }) },
  });
  return {
    summary,
    security: [],
    requestBody: { required: true, content: json(body) },
    responses: { 200: { description: 'Done.', content: json(reply) } },
  };
}

export const signInPaths = (): Record<string, object> => ({
  [SIGN_IN_PATH]: {
    get: {
      summary: 'Open a sign-in link',
      security: [],
      parameters: [{ name: 'token', in: 'query', required: true, schema: { type: 'string' } }],
      responses: { 302: { description: 'To the desk with a session cookie, or to the sign-in page.' } },
    },
  },
  [paths.signOut]: {
    post: {
      summary: "End the browser's session",
      security: [],
      responses: { 200: { description: 'Done.' } },
    },
  },
  [paths.signIn]: { post: operation('Sign a browser in with a password', credentialsSchema) },
  [paths.password]: { put: operation("Set the signed-in person's password", passwordChangeSchema) },
  [paths.invitation]: { post: operation('Read an invitation', invitationTokenSchema, offerSchema) },
  [paths.join]: {
    post: operation('Accept an invitation, and sign in', joiningSchema, z.object({ companyId: z.string() })),
  },
});
