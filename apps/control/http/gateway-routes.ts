import type { FastifyInstance } from 'fastify';
import type { Core } from '#core/core.ts';

export function addGatewayRoutes(_app: FastifyInstance, _core: Core): void {}

export const gatewayPaths = {};
