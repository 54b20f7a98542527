import { openApiDocument } from '#core/actions/openapi.ts';
import type { Registry } from '#core/registry.ts';
import { backupPaths } from './backup-route.ts';
import { csvPaths } from './csv-route.ts';
import { gatewayPaths } from './gateway-routes.ts';
import { healthPaths } from './health-routes.ts';
import { livePaths } from './live-route.ts';
import { mcpPaths } from './mcp-route.ts';
import { metricsPaths } from './metrics-route.ts';
import { oauthPaths } from './oauth-routes.ts';
import { signInPaths } from './sign-in-routes.ts';

const publicPaths = {
  '/api/template.schema.json': {
    get: {
      summary: 'What a template may hold',
      security: [],
      responses: { 200: { description: 'JSON Schema.' } },
    },
  },
  '/api/openapi.json': {
    get: { summary: 'This document', security: [], responses: { 200: { description: 'OpenAPI 3.1.' } } },
  },
};

export function apiDocument(registry: Registry): object {
  return openApiDocument(registry.actions.values(), {
    ...publicPaths,
    ...healthPaths,
    ...metricsPaths,
    ...backupPaths,
    ...signInPaths(),
    ...oauthPaths,
    ...csvPaths,
    ...livePaths,
    ...mcpPaths,
    ...gatewayPaths,
  });
}
