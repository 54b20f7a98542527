import type { FastifyInstance, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { routeOf, type AnyAction } from '#core/actions/action.ts';
import type { Caller } from '#core/actions/actor.ts';
import { perform } from '#core/actions/perform.ts';
import { invalidField } from '#core/actions/validate.ts';
import type { Core } from '#core/core.ts';
import type { Authenticate } from './authentication.ts';

/** The path's parameters with the query or the body. A field in any other place is refused, never ignored. */
function inputOf(action: AnyAction, { method, query, body }: FastifyRequest, inPath: object): object {
  const isRead = method === 'GET' || method === 'HEAD';
  const [stray] = isRead ? [] : Object.keys(query as object);
  if (stray !== undefined)
    throw invalidField(stray.slice(0, 80), 'is in the query, but this route reads only its body');

  const given = isRead ? query : body;
  const fields = given === undefined ? {} : given;
  if (typeof fields !== 'object' || fields === null || Array.isArray(fields)) {
    throw new Refusal('invalid_input', 'The body must be a JSON object.');
  }
  const repeated = Object.keys(inPath).find((name) => Object.hasOwn(fields, name));
  if (repeated !== undefined) throw invalidField(repeated, 'is already given by the path');
  if (method === 'PATCH' && body === undefined) {
    const names = Object.keys(action.input.shape).filter((name) => !(name in inPath));
    throw new Refusal('invalid_input', `The body is missing. It can change ${names.join(', ')}.`);
  }
  return { ...fields, ...inPath };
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
      bodyLimit: action.bodyBytesMax,
      onRequest,
      async handler(request, reply) {
        const { companyId, ...inPath } = request.params;
        const caller = request.getDecorator<Caller>('caller');
        const input = inputOf(action, request, inPath);
        const result = await perform(core, action, { caller, companyId, input });
        return reply.code(action.creates ? 201 : 200).send(z.encode(action.output, result));
      },
    });
  }
}
