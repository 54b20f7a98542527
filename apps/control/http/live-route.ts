import type { ServerResponse } from 'node:http';
import type { FastifyInstance } from 'fastify';
import { authorize } from '#core/actions/authorize.ts';
import { toOpenApiPath } from '#core/actions/openapi.ts';
import { can } from '#core/actions/permissions.ts';
import type { Core } from '#core/core.ts';
import { WATCH_INTERVAL_MS } from '#core/live/live-updates.ts';
import type { Authenticate } from './authentication.ts';

const LIVE_PATH = '/api/v1/companies/:companyId/events';

/** Server-sent events that name what changed and carry no data, so every read still goes through an action. */
export function addLiveRoute(app: FastifyInstance, core: Core, authenticate: Authenticate): void {
  const streams = new Set<ServerResponse>();
  app.addHook('preClose', (done) => {
    for (const stream of streams) stream.destroy();
    done();
  });

  app.get<{ Params: { companyId: string } }>(
    LIVE_PATH,
    { exposeHeadRoute: false },
    async (request, reply) => {
      const companyId = request.params.companyId.toLowerCase();
      const admit = async (): Promise<void> => {
        const caller = await authenticate(request);
        await authorize(core, caller, can.read, companyId);
        if (caller.kind === 'person') await core.live.announceWatcher(companyId);
      };
      await admit();

      const stream = reply.hijack().raw;
      if (request.socket.destroyed) return;
      const send = (text: string): void => {
        // A reader that has fallen behind reconnects and reads everything again.
        if (!stream.write(text)) stream.destroy();
      };
      stream.writeHead(200, {
        'content-type': 'text/event-stream',
        'cache-control': 'no-store',
        'x-accel-buffering': 'no',
      });
      send('retry: 1000\n\n');
      const unsubscribe = core.live.subscribe(companyId, (topics) =>
        send(`data: ${JSON.stringify({ topics })}\n\n`),
      );
      // Access is checked again as time passes, so a revoked token or a removed member stops hearing.
      const timer = setInterval(
        () =>
          void admit().then(
            () => send(':\n\n'),
            () => stream.destroy(),
          ),
        WATCH_INTERVAL_MS,
      );

      streams.add(stream);
      stream.on('close', () => {
        clearInterval(timer);
        unsubscribe();
        streams.delete(stream);
      });
    },
  );
}

export const livePaths = {
  [toOpenApiPath(LIVE_PATH)]: {
    get: {
      summary: 'Follow what changes in the company',
      description:
        'Server-sent events of `{topics}`, such as `order` or `ticket`. A person who follows counts as having the desk open.',
      parameters: [{ name: 'companyId', in: 'path', required: true, schema: { type: 'string' } }],
      responses: { 200: { description: 'An endless stream.', content: { 'text/event-stream': {} } } },
    },
  },
};
