import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { FastifyInstance } from 'fastify';
import { codeOf, messageOf, Refusal } from '#base/errors.ts';

/** Gives the port that it got. */
export async function listenOnLoopback(app: FastifyInstance, port: number): Promise<number> {
  await app.listen({ host: '127.0.0.1', port }).catch((error: unknown) => {
    const problem =
      codeOf(error) === 'EADDRINUSE' ? 'is already in use' : `cannot be used (${messageOf(error)})`;
    throw new Refusal('conflict', `Port ${port} ${problem}. Choose another with --port.`, { cause: error });
  });
  return (app.server.address() as AddressInfo).port;
}

/** Serves the same routes on a Unix socket, for confined code. It opens on first use, and closes with `stack`. */
export function socketOpener(stack: AsyncDisposableStack, app: FastifyInstance): () => Promise<string> {
  const own = stack.use(new AsyncDisposableStack());
  async function open(): Promise<string> {
    // A socket's path holds about a hundred bytes, which a data directory's may pass.
    const folder = own.adopt(await mkdtemp(path.join(tmpdir(), 'vigil-api-')), (made) =>
      rm(made, { recursive: true, force: true }),
    );
    const socketPath = path.join(folder, 'api.sock');
    const server = createServer((request, response) => app.routing(request, response));
    own.defer(() => server.close().closeAllConnections());
    await once(server.listen(socketPath), 'listening');
    return socketPath;
  }
  let opening: Promise<string> | undefined;
  return () => (opening ??= open());
}
