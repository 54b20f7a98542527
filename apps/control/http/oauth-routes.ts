import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { id } from '#core/actions/fields.ts';
import { notFound } from '#core/actions/lookup.ts';
import { toOpenApiPath } from '#core/actions/openapi.ts';
import type { Core } from '#core/core.ts';
import { clientSchema, registerClient } from '#core/grants/clients.ts';
import { issueTokens, tokenRequestSchema } from '#core/grants/tokens.ts';
import { originOf } from './origins.ts';

export const MCP_PATH = '/api/v1/companies/:companyId/mcp';
const RESOURCE_PREFIX = '/.well-known/oauth-protected-resource';
const paths = {
  resource: RESOURCE_PREFIX + MCP_PATH,
  server: '/.well-known/oauth-authorization-server',
  register: '/api/oauth/register',
  token: '/api/oauth/token',
} as const;
const BODY_BYTES_MAX = 16_000;
const GRANT_TYPES = ['authorization_code', 'refresh_token'];

const mcpPathOf = (companyId: string): string =>
  MCP_PATH.replace(':companyId', encodeURIComponent(companyId));

/** The `WWW-Authenticate` header that tells an MCP client where to ask for access. */
export const challengeFor = (core: Core, request: FastifyRequest, companyId: string): string =>
  `Bearer resource_metadata="${originOf(core, request)}${RESOURCE_PREFIX}${mcpPathOf(companyId)}"`;

const refuse = (reply: FastifyReply, error: string, description: string): FastifyReply =>
  reply.code(400).send({ error, error_description: description });

/** OAuth 2.1 for MCP clients: discovery, open registration, and codes with PKCE. The desk's own page asks the person. */
export function addOauthRoutes(app: FastifyInstance, core: Core): void {
  app.get<{ Params: { companyId: string } }>(paths.resource, (request) => {
    if (!id.safeParse(request.params.companyId).success) throw notFound('company')();
    const origin = originOf(core, request);
    return {
      resource: origin + mcpPathOf(request.params.companyId),
      authorization_servers: [origin],
      resource_name: 'Vigil',
    };
  });
  app.get(paths.server, (request) => {
    const issuer = originOf(core, request);
    return {
      issuer,
      authorization_endpoint: `${issuer}/authorize`,
      token_endpoint: issuer + paths.token,
      registration_endpoint: issuer + paths.register,
      response_types_supported: ['code'],
      grant_types_supported: GRANT_TYPES,
      code_challenge_methods_supported: ['S256'],
      token_endpoint_auth_methods_supported: ['none'],
    };
  });
  app.post(paths.register, { bodyLimit: BODY_BYTES_MAX }, (request, reply) => {
    const { data: client, error } = clientSchema.safeParse(request.body);
    if (error)
      return refuse(
        reply,
        'invalid_client_metadata',
        `${error.issues[0]!.path.join('.')}: ${error.issues[0]!.message}`,
      );
    const terms = { token_endpoint_auth_method: 'none', grant_types: GRANT_TYPES, response_types: ['code'] };
    return reply.code(201).send({ ...client, ...terms, client_id: registerClient(core, client) });
  });
  // In a scope of its own, so that no other route takes what a plain form on another site can send.
  void app.register((forms, _options, done) => {
    forms.addContentTypeParser(
      'application/x-www-form-urlencoded',
      { parseAs: 'string' },
      (_request, body, parsed) => parsed(null, Object.fromEntries(new URLSearchParams(String(body)))),
    );
    forms.post(paths.token, { bodyLimit: BODY_BYTES_MAX }, async (request, reply) => {
      const { data, error } = tokenRequestSchema.safeParse(request.body);
      if (error)
        return refuse(reply, 'invalid_request', `${error.issues[0]!.path.join('.')} is missing or wrong.`);
      return (
        (await issueTokens(core, data)) ??
        refuse(reply, 'invalid_grant', 'The code or token is wrong, used, expired or revoked.')
      );
    });
    done();
  });
}

const open = (summary: string): object => ({
  summary,
  tags: ['mcp'],
  security: [],
  responses: { default: { description: 'As the RFC has it.' } },
});

export const oauthPaths = {
  [toOpenApiPath(paths.resource)]: {
    get: {
      ...open('Where an MCP client gets access (RFC 9728)'),
      parameters: [{ name: 'companyId', in: 'path', required: true, schema: { type: 'string' } }],
    },
  },
  [paths.server]: { get: open('The OAuth endpoints (RFC 8414)') },
  [paths.register]: { post: open('Register an MCP client (RFC 7591)') },
  [paths.token]: { post: open('Exchange a code or a refresh token (RFC 6749, with PKCE)') },
};
