import { openApiDocument } from '#core/actions/openapi.ts';
import type { Registry } from '#core/registry.ts';
import { authenticationPaths } from './authentication.ts';
import { gatewayPaths } from './gateway-routes.ts';
import { livePaths } from './live-route.ts';
import { mcpPaths } from './mcp-route.ts';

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
    ...authenticationPaths,
    ...livePaths,
    ...mcpPaths,
    ...gatewayPaths,
  });
}
