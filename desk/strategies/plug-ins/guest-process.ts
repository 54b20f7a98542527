import path from 'node:path';
import { finished } from 'node:stream/promises';
import { spawnConfined, type ProcessTree } from '#base/confinement/index.ts';
import { entryPath, isBuilt } from '#base/entries.ts';
import { packageRoot, packageWithDependencies } from '#base/package-root.ts';
import { oneLine } from '#strategies/wording.ts';

const HEAP_MB_MAX = 128;
/** For buffers, which lie outside the heap. Node reserves about 630 MB of it for itself, and touches little of that. */
const MEMORY_MB_MAX = 1_024;
const REPLY_LENGTH_MAX = 256 * 1_024;
const COMPLAINT_LENGTH_MAX = 8 * 1_024;
const OUT_OF_MEMORY = /out of memory|allocation failed|bad_alloc/i;

/** `message` goes on from the strategy's name, such as "did not answer". */
export class GuestFault extends Error {
  readonly code: 'hung' | 'crashed';

  constructor(code: GuestFault['code'], message: string) {
    super(message);
    this.code = code;
  }
}

function nodeArguments(): string[] {
  const ownParts = [
    ...(isBuilt ? ['dist'] : ['base', 'markets', 'strategies', 'desk']),
    'package.json',
    'node_modules',
  ];
  const readable =
    packageWithDependencies === packageRoot
      ? ownParts.map((part) => path.join(packageRoot, part))
      : [packageWithDependencies];
  return [
    `--max-old-space-size=${HEAP_MB_MAX}`,
    // Node's own fence. It keeps out files and other programs on a machine that cannot confine, but not the network.
    ...['--permission', ...readable.map((each) => `--allow-fs-read=${each}`)],
    entryPath('guest'),
  ];
}

/** One confined process, asked one thing at a time. Nothing that it says is trusted. */
export class GuestProcess {
  readonly #tree: ProcessTree;
  #waiting: PromiseWithResolvers<unknown> | undefined;
  #unfinished = '';
  #complaint = '';
  #fault: GuestFault | undefined;

  static async start(dataDir: string): Promise<GuestProcess> {
    const limits = `ulimit -c 0; ulimit -d ${MEMORY_MB_MAX * 1_024}; exec "$@"`;
    return new GuestProcess(
      await spawnConfined({
        command: '/bin/sh',
        args: ['-c', limits, 'vigil-strategy', process.execPath, ...nodeArguments()],
        env: { LANG: 'C.UTF-8' },
        hiddenPaths: [dataDir],
      }),
    );
  }

  private constructor(tree: ProcessTree) {
    this.#tree = tree;
    tree.stdout.setEncoding('utf8').on('data', (text: string) => this.#read(text));
    tree.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.#complaint = (this.#complaint + text).slice(-COMPLAINT_LENGTH_MAX);
    });
    void Promise.allSettled([tree.exited, finished(tree.stderr)]).then(() =>
      this.#fail('crashed', this.#lastWords()),
    );
  }

  get isAlive(): boolean {
    return this.#fault === undefined;
  }

  async ask(request: unknown, waitMs: number): Promise<unknown> {
    if (this.#fault) throw this.#fault;
    const waiting = (this.#waiting = Promise.withResolvers());
    const giveUp = (): void => {
      if (this.#waiting === waiting) this.#fail('hung', `did not answer within ${waitMs / 1_000} s.`);
    };
    // If it was this process that stalled, the reply is there and is read first.
    const deadline = setTimeout(() => setImmediate(giveUp), waitMs);
    this.#complaint = '';
    this.#tree.stdin.write(`${JSON.stringify(request)}\n`);
    return waiting.promise.finally(() => clearTimeout(deadline));
  }

  stop(): void {
    this.#fail('crashed', 'was stopped.');
  }

  #read(text: string): void {
    if (this.#fault) return;
    this.#unfinished += text;
    if (this.#unfinished.length > REPLY_LENGTH_MAX) this.#fail('crashed', 'gave too long an answer.');
    else if (this.#unfinished.endsWith('\n')) this.#answer();
  }

  #answer(): void {
    try {
      this.#waiting!.resolve(JSON.parse(this.#unfinished));
      this.#waiting = undefined;
      this.#unfinished = '';
    } catch {
      this.#fail('crashed', 'wrote to standard output, which Vigil keeps for its answers.');
    }
  }

  #lastWords(): string {
    if (OUT_OF_MEMORY.test(this.#complaint)) return `ran out of memory. The limit is ${HEAP_MB_MAX} MB.`;
    const error = /^\w*Error\b.*/m.exec(this.#complaint)?.[0] ?? this.#complaint.slice(-200);
    return `ended its process. ${oneLine(error, 200)}`.trim();
  }

  #fail(code: GuestFault['code'], message: string): void {
    this.#fault ??= new GuestFault(code, message);
    this.#waiting?.reject(this.#fault);
    this.#waiting = undefined;
    this.#tree.kill();
  }
}
