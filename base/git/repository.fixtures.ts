import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmod, mkdir, mkdtemp, rm, symlink, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { runGit } from './run-git.ts';

type Files = Record<string, string | Uint8Array | { linkTo: string }>;

/** A repository for one test. Files whose names end in `.sh` are executable. */
export async function newRepository(files: Files) {
  const folder = await mkdtemp(path.join(tmpdir(), 'vigil-test-repository-'));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  const config = { 'user.name': 'Test', 'user.email': 'test@example.invalid' };
  const git = async (...args: string[]) => (await runGit(args, { cwd: folder, config })).toString().trim();

  async function commit(changed: Files) {
    for (const [name, content] of Object.entries(changed)) {
      const file = path.join(folder, name);
      await mkdir(path.dirname(file), { recursive: true });
      if (typeof content === 'object' && 'linkTo' in content) await symlink(content.linkTo, file);
      else await writeFile(file, content);
      if (name.endsWith('.sh')) await chmod(file, 0o755);
    }
    await git('add', '-A');
    await git('commit', '-qm', 'A change');
    return git('rev-parse', 'HEAD');
  }
  await git('init', '-q', '-b', 'main');
  return { folder, git, commit, first: await commit(files) };
}

/** Serves a repository by git's own HTTP program, at `/team/tools`. Anything under `/moved` redirects to it. */
export async function serveRepository({ folder }: { folder: string }) {
  const requests: string[] = [];
  const server = createServer((request, response) => {
    const [route = '', query = ''] = request.url!.split('?');
    requests.push(route);
    if (route.startsWith('/moved'))
      return void response.writeHead(301, { location: request.url!.replace('/moved', '/team') }).end();
    const backend = spawn('git', ['http-backend'], {
      env: {
        PATH: process.env.PATH,
        GIT_PROJECT_ROOT: folder,
        GIT_HTTP_EXPORT_ALL: '1',
        GIT_PROTOCOL: String(request.headers['git-protocol']),
        PATH_INFO: route.replace(/^\/team\/tools(\.git)?/, '/.git'),
        QUERY_STRING: query,
        REQUEST_METHOD: request.method,
        CONTENT_TYPE: request.headers['content-type'],
      },
    });
    request.pipe(backend.stdin).on('error', () => undefined);
    void backend.stdout.toArray().then((chunks) => {
      const reply = Buffer.concat(chunks);
      const end = reply.indexOf('\r\n\r\n');
      const lines = reply.subarray(0, end).toString().split('\r\n');
      const headers = Object.fromEntries(lines.map((line) => line.split(': ')));
      response.writeHead(Number.parseInt(headers.Status ?? '200'), headers).end(reply.subarray(end + 4));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const { port } = server.address() as AddressInfo;
  return { port, url: `http://127.0.0.1:${port}/team/tools`, requests };
}
