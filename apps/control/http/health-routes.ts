import type { FastifyInstance } from 'fastify';
import { sql } from 'kysely';
import { Refusal } from '#base/errors.ts';
import type { Core } from '#core/core.ts';

export type Readiness = 'starting' | 'ready' | 'stopping';

export function addHealthRoutes(app: FastifyInstance, core: Core, readiness: () => Readiness): void {
  app.get('/api/health/live', () => ({ status: 'ok' }));
  // The queue is left out: without Redis a person can still read, approve and halt.
  app.get('/api/health', async () => {
    if (readiness() !== 'ready') throw new Refusal('unavailable', `Vigil is ${readiness()}.`);
    await sql`select 1`.execute(core.db);
    return { status: 'ok' };
  });
}

export const healthPaths = {
  '/api/health': {
    get: {
      summary: 'Whether the server is ready',
      security: [],
      responses: {
        200: { description: 'Ready.' },
        503: { description: 'Starting, stopping, or without its database.' },
      },
    },
  },
  '/api/health/live': {
    get: {
      summary: 'Whether the process answers at all',
      security: [],
      responses: { 200: { description: 'It does.' } },
    },
  },
};
