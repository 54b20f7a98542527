import assert from 'node:assert/strict';
import path from 'node:path';
import fastifyStatic from '@fastify/static';
import Fastify, {
  type FastifyError,
  type FastifyInstance,
  type FastifyReply,
  type FastifyRequest,
} from 'fastify';
import { messageOf, Refusal } from '#base/errors.ts';
import { packageRoot } from '#base/package-root.ts';
import type { Settings } from '#base/settings.ts';
import type { Core } from '#core/core.ts';
import { templateJsonSchema } from '#core/templates/template.ts';
import { addActionRoutes } from './action-routes.ts';
import { apiDocument } from './api-document.ts';
import { Authentication, type Authenticate } from './authentication.ts';
import { addBackupRoute } from './backup-route.ts';
import { addCsvRoute } from './csv-route.ts';
import { BODY_BYTES_MAX, errorBody, refusalFor } from './errors.ts';
import { addGatewayRoutes } from './gateway-routes.ts';
import { addHealthRoutes, type Readiness } from './health-routes.ts';
import { addLiveRoute } from './live-route.ts';
import { addMcpRoute } from './mcp-route.ts';
import { addMetricsRoute } from './metrics-route.ts';
import { addOauthRoutes } from './oauth-routes.ts';
import { addSignInRoutes } from './sign-in-routes.ts';

/** Who sent a request is settled before its body is read, so the body must not come long after. */
const REQUEST_ARRIVAL_MS_MAX = 60_000;

const safetyHeaders = {
  // Framed by another page, the Approve button could be clicked unawares.
  'content-security-policy': "frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'same-origin',
};

const apiHeaders = {
  'cache-control': 'no-store',
  'content-security-policy': "default-src 'none'; frame-ancestors 'none'",
};

/** It drops a byte-order mark, and refuses bytes that it would otherwise have to replace. */
const utf8 = new TextDecoder('utf-8', { fatal: true });

function parseBody(bytes: Buffer): unknown {
  try {
    const text = utf8.decode(bytes);
    return text.trim() === '' ? undefined : JSON.parse(text);
  } catch (error) {
    throw new Refusal('invalid_input', `The body is not valid JSON: ${messageOf(error)}`);
  }
}

async function addDeskUi(app: FastifyInstance, authenticate: Authenticate): Promise<void> {
  await app.register(fastifyStatic, {
    root: path.join(packageRoot, 'apps/desk-ui/build'),
    preCompressed: true,
    suppressWarning: true,
    setHeaders(reply, file) {
      if (file.includes('/_app/immutable/'))
        void reply.header('cache-control', 'public, max-age=31536000, immutable');
    },
  });
  app.setNotFoundHandler(async (request, reply) => {
    const { method, url } = request;
    // The desk routes its own pages in the browser.
    if (method === 'GET' && !/^\/(api|_app|\.well-known)\//.test(url)) return reply.sendFile('index.html');
    if (url.startsWith('/api/v1/')) await authenticate(request);
    throw new Refusal(
      'not_found',
      `There is no route ${method} ${url.split('?')[0]}. See /api/openapi.json.`,
    );
  });
}

const unusedCompiler = (): never => assert.fail('no route has a Fastify schema');

export async function createServer(
  core: Core,
  settings: Settings,
  readiness: () => Readiness,
): Promise<FastifyInstance> {
  const sendError = (error: FastifyError, request: FastifyRequest, reply: FastifyReply): void => {
    const refusal = refusalFor(error);
    if (!refusal) core.log.error({ err: error, route: request.routeOptions.url }, 'a request failed');
    void reply
      .code(refusal?.httpStatus ?? 500)
      .send(
        errorBody(
          refusal?.code ?? 'internal',
          refusal?.message ?? "Vigil failed. The server's log says why.",
        ),
      );
  };
  const app = Fastify({
    bodyLimit: BODY_BYTES_MAX,
    requestTimeout: REQUEST_ARRIVAL_MS_MAX,
    forceCloseConnections: true,
    // With a public address there is a proxy in front, and the limit on sign-ins needs the caller behind it.
    trustProxy: core.publicUrl !== undefined && 'loopback, uniquelocal',
    frameworkErrors: sendError,
    // Actions check their own input, and Fastify would otherwise load its validators for nothing.
    schemaController: {
      compilersFactory: { buildValidator: unusedCompiler, buildSerializer: unusedCompiler },
    },
    routerOptions: { maxParamLength: 400 },
  });
  app.setErrorHandler(sendError);
  app.removeAllContentTypeParsers();
  app.addContentTypeParser(
    'application/json',
    { parseAs: 'buffer' },
    (_request: FastifyRequest, bytes: Buffer) => Promise.try(parseBody, bytes),
  );
  app.addHook('onRequest', (request, reply, done) => {
    void reply.headers(safetyHeaders);
    if (request.url.startsWith('/api/')) void reply.headers(apiHeaders);
    if (core.publicUrl?.startsWith('https:'))
      void reply.header('strict-transport-security', 'max-age=31536000');
    done();
  });

  addHealthRoutes(app, core, readiness);
  let document: object | undefined;
  app.get('/api/openapi.json', () => (document ??= apiDocument(core.registry)));
  app.get('/api/template.schema.json', () => templateJsonSchema(core.registry.templateSections.values()));

  const authentication = new Authentication(core);
  const authenticate = authentication.callerOf;
  addSignInRoutes(app, core, authentication);
  addOauthRoutes(app, core);
  addCsvRoute(app, core, authenticate);
  addBackupRoute(app, core, authenticate);
  await addMetricsRoute(app, core, authenticate, settings.metricsToken);
  addActionRoutes(app, core, authenticate);
  addLiveRoute(app, core, authenticate);
  addMcpRoute(app, core, authenticate);
  addGatewayRoutes(app, core);
  await addDeskUi(app, authenticate);
  return app;
}
