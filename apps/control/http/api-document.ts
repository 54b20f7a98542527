import { openApiDocument } from '#core/actions/openapi.ts';
import type { Registry } from '#core/registry.ts';
import { csvPaths } from './csv-route.ts';
import { gatewayPaths } from './gateway-routes.ts';
import { livePaths } from './live-route.ts';
import { mcpPaths } from './mcp-route.ts';
import { oauthPaths } from './oauth-routes.ts';
import { signInPaths } from './sign-in-routes.ts';

const publicPaths = {
  '/api/health': {
    get: {
      summary: 'Whether the server is ready',
      security: [],
      responses: {
        200: { description: 'Ready.' },
        503: { description: 'Starting, or without its database.' },
      },
    },
  },
  '/api/openapi.json': {
    get: { summary: 'This document', security: [], responses: { 200: { description: 'OpenAPI 3.1.' } } },
  },
};

export function apiDocument(registry: Registry): object {
  return openApiDocument(registry.actions.values(), {
    ...publicPaths,
    ...signInPaths(),
    ...oauthPaths,
    ...csvPaths,
    ...livePaths,
    ...mcpPaths,
    ...gatewayPaths,
  });
}
