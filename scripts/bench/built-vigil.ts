import { execFileSync, spawn, type ChildProcess } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { packageRoot } from '#base/package-root.ts';
import { until } from './measures.ts';

const PORT = 41_200;
/** Under node_modules, so that it finds its dependencies as an installed package does. */
const installed = path.join(packageRoot, 'node_modules/.cache/vigil-bench');
export const vigilCommand = path.join(installed, 'bin/vigil.js');

export function buildPackage(): void {
  execFileSync(process.execPath, [path.join(packageRoot, 'scripts/build.js')], { stdio: ['ignore', 2, 2] });
  rmSync(installed, { recursive: true, force: true });
  for (const part of ['package.json', 'bin', 'dist', 'templates', 'apps/desk-ui/build'])
    cpSync(path.join(packageRoot, part), path.join(installed, part), { recursive: true });
}

/** The built package on its embedded Postgres, with nothing turned off. */
export class BuiltVigil implements AsyncDisposable {
  readonly url = `http://127.0.0.1:${PORT}`;
  readonly folder = mkdtempSync(path.join(tmpdir(), 'vigil-bench-'));
  readonly dataDir = path.join(this.folder, 'data');
  readonly #token = randomBytes(24).toString('hex');
  readonly #headers = { authorization: `Bearer ${this.#token}`, 'content-type': 'application/json' };
  readonly #agent = new Agent({ keepAlive: true });
  #child: ChildProcess | undefined;

  get pid(): number {
    return this.#child!.pid!;
  }

  get databaseUrl(): string {
    const read = (name: string): string => readFileSync(path.join(this.dataDir, 'postgres', name), 'utf8');
    return `postgres://vigil:${read('vigil-password').trim()}@127.0.0.1:${read('postmaster.pid').split('\n')[3]}/postgres`;
  }

  /** Without a PATH it finds no bubblewrap, and so confines nothing. */
  async start({ confined = true } = {}): Promise<void> {
    this.#child = spawn(
      process.execPath,
      [vigilCommand, 'start', '--empty', `--port=${PORT}`, '--data-dir', this.dataDir],
      {
        env: {
          PATH: confined ? '/usr/bin:/bin' : this.folder,
          HOME: this.folder,
          VIGIL_ADMIN_TOKEN: this.#token,
        },
        stdio: ['ignore', 'ignore', 'pipe'],
      },
    );
    this.#child.stderr!.on(
      'data',
      (text: Buffer) => text.includes('Stopping.') || process.stderr.write(text),
    );
    await until(
      () =>
        fetch(`${this.url}/api/health`).then(
          ({ ok }) => ok,
          () => false,
        ),
      50,
    );
    await this.call('GET', '/companies');
  }

  async stop(): Promise<void> {
    if (this.#child?.kill('SIGINT')) await once(this.#child, 'exit');
  }

  async call<Reply>(method: string, route: string, body?: object): Promise<Reply> {
    const reply = await fetch(`${this.url}/api/v1${route}`, {
      method,
      headers: this.#headers,
      body: JSON.stringify(body),
    });
    if (!reply.ok) throw new Error(`${method} ${route}: ${await reply.text()}`);
    return (await reply.json()) as Reply;
  }

  /** A lighter client than `fetch`, for where the caller shares two cores with what it measures. */
  post<Reply>(route: string, body: object): Promise<Reply> {
    return new Promise((resolve, reject) => {
      request(
        `${this.url}/api/v1${route}`,
        { method: 'POST', headers: this.#headers, agent: this.#agent },
        (reply) => resolve(json(reply) as Promise<Reply>),
      )
        .on('error', reject)
        .end(JSON.stringify(body));
    });
  }

  /** Gives the company's path. */
  async import(template: object): Promise<string> {
    const whole = { format: 'vigil-template', version: 1, name: 'Bench', ...template };
    return `/companies/${(await this.call<{ companyId: string }>('POST', '/imports', { template: whole, approve: true })).companyId}`;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#agent.destroy();
    await this.stop();
    rmSync(this.folder, { recursive: true, force: true });
  }
}
