import { mkdirSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { Refusal } from '../errors.ts';
import { findExecutable, isExecutable } from './find-executable.ts';

const SYSTEM_PATH = '/usr/local/bin:/usr/bin:/bin';

export interface LocalCommand {
  /** A name on the command's own PATH, an absolute path, or a path relative to the workspace. */
  readonly command: string;
  readonly args: readonly string[];
  /** All that it gets, beside HOME, PWD and a PATH that begins with our Node's folder. */
  readonly env: Readonly<Record<string, string>>;
  /** Its working directory. Created if missing. */
  readonly workspace?: string | undefined;
  /** The workspace when left out. */
  readonly home?: string | undefined;
  /** The folders beside the workspace where its writes last. Like `readableFolders`, they show even in a hidden path. */
  readonly writableFolders?: readonly string[] | undefined;
  readonly readableFolders?: readonly string[] | undefined;
  readonly hiddenPaths: readonly string[];
  /** Gives it the machine's own network, loopback included. */
  readonly network?: boolean | undefined;
  /**
   * Where its connections to `127.0.0.1:apiPort` lead. Unconfined, it reaches that port itself.
   * Without the two it has no network at all.
   */
  readonly apiSocketPath?: string | undefined;
  readonly apiPort?: number | undefined;
}

/** Checks a command, and gives it back with a real workspace, an absolute program and its whole environment. */
export function resolveCommand(given: LocalCommand): LocalCommand {
  const badName = Object.keys(given.env).find((name) => !/^[A-Za-z_]\w*$/.test(name));
  if (badName !== undefined) {
    throw new Refusal('invalid_input', `${JSON.stringify(badName)} cannot name an environment variable.`);
  }
  if ([given.command, ...given.args, ...Object.values(given.env)].some((text) => text.includes('\0'))) {
    throw new Refusal(
      'invalid_input',
      'A command, its arguments and its environment cannot hold a NUL character.',
    );
  }
  if (given.workspace !== undefined) mkdirSync(given.workspace, { recursive: true, mode: 0o700 });
  const workspace = given.workspace === undefined ? undefined : realpathSync(given.workspace);
  const searchPath = `${path.dirname(process.execPath)}:${given.env.PATH ?? SYSTEM_PATH}`;
  return {
    ...given,
    command: findProgram(given.command, workspace ?? '/', searchPath),
    env: { ...given.env, PATH: searchPath, HOME: given.home ?? workspace ?? '/' },
    workspace,
    writableFolders: given.writableFolders?.map((folder) => realpathSync(folder)),
    readableFolders: given.readableFolders?.map((folder) => realpathSync(folder)),
  };
}

function findProgram(command: string, workspace: string, searchPath: string): string {
  if (command.includes('/')) {
    const file = path.resolve(workspace, command);
    if (isExecutable(file)) return file;
    throw new Refusal('invalid_input', `The command ${file} does not exist or is not an executable file.`);
  }
  const found = findExecutable(command, searchPath);
  if (found) return found;
  throw new Refusal(
    'invalid_input',
    `The command ${JSON.stringify(command)} was not found in ${searchPath}. Give a program's name or full path, and its arguments separately.`,
  );
}
