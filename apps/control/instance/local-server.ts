import { readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';

/** How commands on this machine find the server that holds a data directory. The token is new at each start. */
export interface LocalServer {
  readonly pid: number;
  readonly url: string;
  readonly token: string;
}

const fileIn = (dataDir: string): string => path.join(dataDir, 'server.json');

/** Gives the function that withdraws it. */
export async function announceLocalServer(
  dataDir: string,
  server: LocalServer,
): Promise<() => Promise<void>> {
  await writeFile(fileIn(dataDir), JSON.stringify({ version: 1, ...server }), { mode: 0o600 });
  return () => rm(fileIn(dataDir), { force: true });
}

export async function readLocalServer(dataDir: string): Promise<LocalServer | undefined> {
  try {
    const server = JSON.parse(await readFile(fileIn(dataDir), 'utf8')) as LocalServer;
    // A killed server leaves its file behind. Signal 0 only asks whether the process exists.
    process.kill(server.pid, 0);
    return server;
  } catch {
    return undefined;
  }
}
