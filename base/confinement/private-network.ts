import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { connect, Server, type Socket } from 'node:net';

// Runs in a new network namespace only long enough to open the port there and hand it to us.
const PORT_OPENER = `
const server = require('node:net').createServer();
server.listen(Number(process.argv[1]), '127.0.0.1', () => process.send(process.pid, server));
process.on('disconnect', () => process.exit());`;

const OPEN_WAIT_MS = 30_000;
const IDLE_NETWORKS_MAX = 64;
// Each connection costs us two descriptors.
const CONNECTIONS_MAX = 128;

/**
 * A network namespace that has nothing but loopback and one listening port, which we relay to a Unix socket.
 * Making one costs a Node start-up, so it is used again by one run after another, never by two at once.
 * An idle one is three open descriptors and no process.
 */
export class PrivateNetwork {
  static readonly #idle: PrivateNetwork[] = [];

  readonly userNamespaceFd: number;
  readonly netNamespaceFd: number;
  readonly #port: number;
  readonly #listener: Server;
  readonly #connections = new Set<Socket>();
  #socketPath: string | undefined;

  static async lease(bwrap: string, port: number, socketPath: string): Promise<PrivateNetwork> {
    const index = this.#idle.findLastIndex((idle) => idle.#port === port);
    const [reused] = index === -1 ? [] : this.#idle.splice(index, 1);
    const network = reused ?? (await this.#create(bwrap, port));
    network.#socketPath = socketPath;
    return network;
  }

  static async #create(bwrap: string, port: number): Promise<PrivateNetwork> {
    const flags = [
      '--unshare-user',
      '--unshare-net',
      '--cap-add',
      'CAP_NET_BIND_SERVICE',
      '--ro-bind',
      '/',
      '/',
    ];
    const opener = spawn(bwrap, [...flags, process.execPath, '-e', PORT_OPENER, String(port)], {
      env: {},
      detached: true,
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      timeout: OPEN_WAIT_MS,
    });
    let complaint = '';
    opener.stderr?.setEncoding('utf8').on('data', (text: string) => (complaint += text));
    try {
      const [pid, listener] = await new Promise<[unknown, unknown]>((resolve, reject) => {
        opener.once('message', (message, handle) => resolve([message, handle]));
        opener.on('error', reject);
        opener.once('close', () => reject(new Error(complaint.trim() || 'bwrap ended without a word')));
      });
      assert.ok(listener instanceof Server, 'the opener hands over its listening socket');
      return new PrivateNetwork(Number(pid), listener, port);
    } finally {
      if (opener.connected) opener.disconnect();
    }
  }

  private constructor(openerPid: number, listener: Server, port: number) {
    this.#port = port;
    this.#listener = listener.unref();
    this.userNamespaceFd = openSync(`/proc/${openerPid}/ns/user`, 'r');
    this.netNamespaceFd = openSync(`/proc/${openerPid}/ns/net`, 'r');
    listener.maxConnections = CONNECTIONS_MAX;
    listener.on('connection', (inside) => this.#relay(inside));
    // A failed accept, as when we are out of descriptors, costs only that connection.
    listener.on('error', () => {});
  }

  /** Call it once the run's last process is gone. */
  release(): void {
    this.#socketPath = undefined;
    for (const connection of this.#connections) connection.destroy();
    const idle = PrivateNetwork.#idle;
    idle.push(this);
    for (const surplus of idle.splice(0, idle.length - IDLE_NETWORKS_MAX)) surplus.#close();
  }

  #close(): void {
    this.#listener.close();
    closeSync(this.userNamespaceFd);
    closeSync(this.netNamespaceFd);
  }

  #relay(inside: Socket): void {
    if (this.#socketPath === undefined) {
      inside.destroy();
      return;
    }
    inside.setNoDelay().allowHalfOpen = true;
    const outside = connect({ path: this.#socketPath, allowHalfOpen: true });
    for (const [from, to] of [
      [inside, outside],
      [outside, inside],
    ] as const) {
      this.#connections.add(from);
      from.on('error', () => to.destroy()).on('close', () => this.#connections.delete(from));
      from.pipe(to);
    }
  }
}
