import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { codeOf, Refusal } from '../errors.ts';

const TIMEOUT_MS = 60_000;
const OUTPUT_BYTES_MAX = 16 * 1024 * 1024;

/** Git must use none of the operator's settings or stored passwords, and must ask nothing. */
const isolated = {
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_TERMINAL_PROMPT: '0',
  LC_ALL: 'C',
};

export interface GitOptions {
  readonly cwd: string;
  readonly config?: Readonly<Record<string, string>>;
  readonly env?: Readonly<Record<string, string>>;
  readonly signal?: AbortSignal;
}

/**
 * Gives what git printed. A repository's own settings can name programs to run, so never aim it at one that
 * confined code can write to.
 */
export async function runGit(
  args: readonly string[],
  { cwd, config, env, signal }: GitOptions,
): Promise<Buffer> {
  const settings = Object.entries({ 'core.hooksPath': '/dev/null', ...config }).flatMap((pair) => [
    '-c',
    pair.join('='),
  ]);
  try {
    const { stdout } = await promisify(execFile)('git', [...settings, ...args], {
      cwd,
      signal,
      env: { PATH: process.env.PATH, ...isolated, ...env },
      encoding: 'buffer',
      timeout: TIMEOUT_MS,
      maxBuffer: OUTPUT_BYTES_MAX,
    });
    return stdout;
  } catch (error) {
    signal?.throwIfAborted();
    if (codeOf(error) === 'ENOENT')
      throw new Refusal('unavailable', 'This needs git, which is not installed.');
    const { stderr, killed } = error as { stderr?: Buffer; killed?: boolean };
    const said = stderr
      ?.toString()
      .trim()
      .split('\n')
      .findLast((line) => /^(fatal|error):/.test(line));
    const why = killed
      ? 'it took too long or printed too much'
      : (said?.replace(/^\w+: /, '') ?? 'it gave no reason');
    throw new Refusal('invalid_input', `git ${args[0]} failed: ${why.slice(0, 300)}`, { cause: error });
  }
}
