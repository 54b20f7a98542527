import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { FastifyInstance } from 'fastify';
import { codeOf, messageOf, Refusal } from '#base/errors.ts';

export interface Address {
  readonly host?: string;
  readonly port: number;
}

const LOOPBACK = '127.0.0.1';
const WILDCARDS = ['0.0.0.0', '::'];

export const reachesOutside = ({ host = LOOPBACK }: Address): boolean => host !== LOOPBACK;

/** Agents and commands on this machine always find it on loopback. Gives the port that it got. */
export async function listen(
  stack: AsyncDisposableStack,
  app: FastifyInstance,
  { host = LOOPBACK, port }: Address,
): Promise<number> {
  try {
    await app.listen({ host: WILDCARDS.includes(host) ? host : LOOPBACK, port });
    const chosen = (app.server.address() as AddressInfo).port;
    if (host !== LOOPBACK && !WILDCARDS.includes(host))
      await once(alsoServe(stack, app).listen(chosen, host), 'listening');
    return chosen;
  } catch (error) {
    if (codeOf(error) === 'EADDRNOTAVAIL')
      throw new Refusal('invalid_input', `--host: ${host} is not an address of this machine.`);
    const problem =
      codeOf(error) === 'EADDRINUSE' ? 'is already in use' : `cannot be used (${messageOf(error)})`;
    throw new Refusal('conflict', `Port ${port} ${problem}. Choose another with --port.`, { cause: error });
  }
}

function alsoServe(stack: AsyncDisposableStack, app: FastifyInstance): Server {
  const server = createServer({ requestTimeout: app.server.requestTimeout }, (request, response) =>
    app.routing(request, response),
  );
  stack.defer(() => server.close().closeAllConnections());
  return server;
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
    await once(alsoServe(own, app).listen(socketPath), 'listening');
    return socketPath;
  }
  let opening: Promise<string> | undefined;
  return () => (opening ??= open());
}
