import { spawn, type ChildProcess } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import path from 'node:path';
import { packageRoot } from '#base/package-root.ts';
import { until } from './waiting.ts';

const main = path.join(packageRoot, 'apps/control/main.ts');
/** Node saves compiled code only at a clean exit, which these processes never reach. Having it shortens each start. */
const SAVE_COMPILED_CODE = `data:text/javascript,import { flushCompileCache } from 'node:module';
  process.once('SIGUSR2', () => flushCompileCache());`;

export interface Vigil {
  readonly child: ChildProcess;
  readonly dataDir: string;
  readonly url: string;
}

/** The Vigil processes of one run. They share a database, a secret key and a log. */
export class Vigils implements AsyncDisposable {
  readonly token = randomBytes(24).toString('hex');
  readonly #folder: string;
  readonly #env: NodeJS.ProcessEnv;
  readonly #log: number;
  readonly #living = new Set<ChildProcess>();
  #current: Vigil | undefined;
  #dataDirs = 0;
  #surprise: Error | undefined;

  constructor(folder: string, databaseUrl: string) {
    this.#folder = folder;
    this.#log = openSync(path.join(folder, 'vigil.log'), 'a');
    this.#env = {
      HOME: folder,
      DATABASE_URL: databaseUrl,
      VIGIL_ADMIN_TOKEN: this.token,
      VIGIL_SECRET_KEY: randomBytes(32).toString('hex'),
      NODE_COMPILE_CACHE: path.join(folder, 'compiled'),
    };
    process.once('exit', () => this.#living.forEach((child) => child.kill('SIGKILL')));
  }

  /** The one that was started last. Throws once any has ended by itself. */
  get current(): Vigil {
    if (this.#surprise) throw this.#surprise;
    return this.#current!;
  }

  /** With a new data directory it is another machine's Vigil, which must wait out the lease. */
  async start(dataDir = path.join(this.#folder, `vigil-${++this.#dataDirs}`)): Promise<void> {
    const args = [
      '--import',
      SAVE_COMPILED_CODE,
      main,
      'start',
      '--empty',
      '--port',
      '0',
      '--data-dir',
      dataDir,
    ];
    // Detached, so that Ctrl-C reaches only the run.
    const child = spawn(process.execPath, args, {
      detached: true,
      env: this.#env,
      stdio: ['ignore', 'pipe', this.#log],
    });
    this.#living.add(child);
    child.once('exit', (code, signal) => {
      if (this.#living.delete(child))
        this.#surprise = new Error(`Vigil ended by itself (${code ?? signal}).`);
    });
    let printed = '';
    child
      .stdout!.setEncoding('utf8')
      .on('data', (text: string) => (printed = (printed + text).slice(-10_000)));
    const url = await until('Vigil to start', () => {
      if (this.#surprise) throw this.#surprise;
      return /running at (\S+)\n/.exec(printed)?.[1];
    });
    this.#current = { child, dataDir, url };
  }

  saveCompiledCode(): void {
    this.current.child.kill('SIGUSR2');
  }

  async kill(child = this.current.child): Promise<void> {
    if (!this.#living.delete(child)) return;
    child.kill('SIGKILL');
    await once(child, 'exit');
  }

  restart(): Promise<void> {
    return this.start(this.current.dataDir);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all([...this.#living].map((child) => this.kill(child)));
    closeSync(this.#log);
  }
}
