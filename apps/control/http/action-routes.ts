import type { FastifyInstance, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { routeOf } from '#core/actions/action.ts';
import type { Caller } from '#core/actions/actor.ts';
import { perform } from '#core/actions/perform.ts';
import type { Core } from '#core/core.ts';
import type { Authenticate } from './authentication.ts';

function fieldsOf({ method, query, body = {} }: FastifyRequest): object {
  const fields = method === 'GET' || method === 'HEAD' ? query : body;
  if (typeof fields === 'object' && fields !== null && !Array.isArray(fields)) return fields;
  throw new Refusal('invalid_input', 'The body must be a JSON object.');
}

export function addActionRoutes(app: FastifyInstance, core: Core, authenticate: Authenticate): void {
  app.decorateRequest('caller', null);
  // Before the body is read, so that a stranger costs no parsing and learns nothing from its errors.
  const onRequest = async (request: FastifyRequest): Promise<void> =>
    request.setDecorator('caller', await authenticate(request));

  for (const action of core.registry.actions.values()) {
    const { method, path } = routeOf(action);
    app.route<{ Params: Record<string, string> }>({
      method,
      url: path,
      onRequest,
      async handler(request, reply) {
        const { companyId, ...inPath } = request.params;
        const caller = request.getDecorator<Caller>('caller');
        const result = await perform(core, action, {
          caller,
          companyId,
          input: { ...fieldsOf(request), ...inPath },
        });
        return reply.code(action.creates ? 201 : 200).send(z.encode(action.output, result));
      },
    });
  }
}
