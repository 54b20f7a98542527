import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import type { Caller } from '#core/actions/actor.ts';
import { authorize } from '#core/actions/authorize.ts';
import { can } from '#core/actions/permissions.ts';
import { validate } from '#core/actions/validate.ts';
import type { Core } from '#core/core.ts';
import { assistantWithToken, GRANT_TOKEN_PREFIX } from '#core/grants/tokens.ts';
import { bearerOf, type Authenticate } from './authentication.ts';
import { challengeFor, MCP_PATH } from './oauth-routes.ts';

const querySchema = z.strictObject({
  only: z
    .string()
    .transform((given) => given.split(',').map((subject) => subject.trim()))
    .optional(),
});

/** Keeps no session, so any process can answer any request, and a token that ends is refused at once. */
export function addMcpRoute(app: FastifyInstance, core: Core, authenticate: Authenticate): void {
  app.route<{ Params: { companyId: string } }>({
    method: ['GET', 'POST', 'DELETE'],
    url: MCP_PATH,
    async onRequest(request, reply) {
      const [token, companyId] = [bearerOf(request), request.params.companyId.toLowerCase()];
      const granted = token?.startsWith(GRANT_TOKEN_PREFIX)
        ? await assistantWithToken(core.db, token, companyId)
        : undefined;
      const caller =
        granted ??
        (await authenticate(request).catch((error: unknown): never => {
          void reply.header('www-authenticate', challengeFor(core, request, companyId));
          throw error;
        }));
      await authorize(core, caller, can.read, companyId);
      request.setDecorator('caller', caller);
    },
    async handler(request, reply) {
      if (request.method !== 'POST') {
        const error = { code: -32_000, message: 'This server keeps no session. Send each message by POST.' };
        return reply.code(405).header('allow', 'POST').send({ jsonrpc: '2.0', id: null, error });
      }
      const { body } = request;
      if (typeof body !== 'object' || body === null || Array.isArray(body))
        throw new Refusal('invalid_input', 'The body must be one JSON-RPC message.');
      const { only } = validate(querySchema, request.query);
      const caller = request.getDecorator<Caller>('caller');
      const { answerMcp } = await import('./mcp-server.ts');
      return answerMcp(core, { caller, companyId: request.params.companyId.toLowerCase(), only }, request);
    },
  });
}

export const mcpPaths = {
  '/api/v1/companies/{companyId}/mcp': {
    post: {
      summary: "The Model Context Protocol over streamable HTTP, with the caller's actions as tools",
      tags: ['mcp'],
      parameters: [
        { name: 'companyId', in: 'path', required: true, schema: { type: 'string' } },
        {
          name: 'only',
          in: 'query',
          description: 'Subjects to offer, such as `tickets,portfolio`.',
          schema: { type: 'string' },
        },
      ],
      requestBody: { required: true, content: { 'application/json': { schema: { type: 'object' } } } },
      responses: {
        200: { description: 'A JSON-RPC response, as JSON or as one server-sent event.' },
        202: { description: 'A notification was taken.' },
      },
    },
  },
};
