import type { FastifyError, FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { Refusal } from '#base/errors.ts';
import type { AgentActor } from '#core/actions/actor.ts';
import type { Core } from '#core/core.ts';
import { GATEWAY_PATH } from '#core/meter/gateway-env.ts';
import { meteredFetch } from '#core/meter/metered-fetch.ts';
import { refusalResponse } from '#core/meter/refusals.ts';
import { COUNT_PATH, dialects, REQUEST_BYTES_MAX } from '#core/meter/request.ts';
import { agentWithRunToken } from '#core/runs/run-tokens.ts';
import { refusalFor } from './errors.ts';

async function agentBehind({ db }: Core, { headers }: FastifyRequest): Promise<AgentActor> {
  const token = headers['x-api-key'] ?? /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1];
  const agent = typeof token === 'string' ? await agentWithRunToken(db, token) : undefined;
  if (agent) return agent;
  throw new Refusal(
    'unauthenticated',
    "The key must be a run's token. A token ends with its run, and when its agent is paused, as by a spent budget.",
  );
}

function answerTo(core: Core, error: FastifyError): Response {
  if (error.statusCode === 413)
    return refusalResponse('too_large', `The request is larger than ${REQUEST_BYTES_MAX / 1e6} MB.`);
  const refusal = refusalFor(error);
  if (refusal) return refusalResponse(refusal.code, refusal.message);
  if (error.name !== 'AbortError') core.log.error({ err: error }, 'a model call failed');
  return refusalResponse('internal', "Vigil failed. The server's log says why.");
}

function forward(
  core: Core,
  agent: AgentActor,
  request: FastifyRequest,
  reply: FastifyReply,
): Promise<Response> {
  const gone = new AbortController();
  reply.raw.once('close', () => gone.abort());
  const headers = Object.entries(request.headers).filter(([name]) => name.startsWith('anthropic-'));
  return meteredFetch(core, agent)(new URL(request.url, 'http://gateway.invalid'), {
    method: request.method,
    headers: headers.map(([name, value]) => [name, String(value)]),
    body: request.body as string | undefined,
    signal: gone.signal,
  });
}

/** The meter, for programs: Anthropic's and OpenAI's APIs, with a run's token as the key. */
export function addGatewayRoutes(app: FastifyInstance, core: Core): void {
  void app.register((gateway, _options, done) => {
    const agents = new WeakMap<FastifyRequest, AgentActor>();
    gateway.removeAllContentTypeParsers();
    gateway.addContentTypeParser('*', { parseAs: 'string' }, (_request, body, parsed) => parsed(null, body));
    gateway.setErrorHandler((error: FastifyError, _request, reply) => reply.send(answerTo(core, error)));
    gateway.route({
      method: ['GET', 'POST'],
      url: `${GATEWAY_PATH}/*`,
      bodyLimit: REQUEST_BYTES_MAX,
      onRequest: async (request) => void agents.set(request, await agentBehind(core, request)),
      handler: (request, reply) => forward(core, agents.get(request)!, request, reply),
    });
    done();
  });
}

const operation = {
  description: "As the provider's own API. The key, in `x-api-key` or as a bearer token, is a run's token.",
  requestBody: { required: true, content: { 'application/json': { schema: { type: 'object' } } } },
  responses: {
    200: { description: "The provider's reply, as JSON or as server-sent events." },
    402: { description: 'A budget cannot cover the call, and the agent is now paused.' },
    default: { description: "The provider's error, or Vigil's with the header `vigil-refusal`." },
  },
};

export const gatewayPaths = Object.fromEntries(
  [...dialects.map(({ path }) => path), COUNT_PATH].map((path) => [
    `${GATEWAY_PATH}/v1${path}`,
    { post: { summary: `Call the agent's model through the meter: ${path}`, ...operation } },
  ]),
);
