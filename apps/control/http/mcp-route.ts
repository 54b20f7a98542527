import type { FastifyInstance } from 'fastify';
import type { Core } from '#core/core.ts';
import type { Authenticate } from './authentication.ts';

export function addMcpRoute(_app: FastifyInstance, _core: Core, _authenticate: Authenticate): void {}

export const mcpPaths = {};
