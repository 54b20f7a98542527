import type { StdioOptions } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { createServer } from 'node:net';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { describeNeeding } from '#testing/needs.ts';
import { currentUser, startProgram, temporaryFolder, testUsers, type TestUser } from '#testing/processes.ts';
import { findExecutable } from './find-executable.ts';
import { makeDesk, node, shell } from './desk.fixtures.ts';
import { spawnConfined } from './index.ts';
import { guardArguments } from './process-tree.ts';

// Pids mean nothing across a sandbox, so a descendant shows that it lives by holding a connection open.
const DESCENDANT = "net.connect('alive.sock', () => process.send('up')); process.on('SIGTERM', () => {})";
const parentOf = (detached: boolean, thenDo = '') =>
  node(`const stdio = ['ignore', 'ignore', 'ignore', 'ipc'];
    child_process.spawn('node', ['-e', ${JSON.stringify(DESCENDANT)}], { detached: ${detached}, stdio })
      .on('message', () => { console.log('up'); ${thenDo} })`);

function commonTests(user: TestUser, env: NodeJS.ProcessEnv, isConfined: boolean) {
  async function startTree(command: ReturnType<typeof node>) {
    const workspace = user.folder();
    const server = createServer().listen({ path: path.join(workspace, 'alive.sock'), writableAll: true });
    onTestFinished(() => void server.close());
    const descendantGone = once(server, 'connection').then(([socket]) => once(socket.resume(), 'close'));
    const host = await makeDesk(user).start([{ ...command, workspace }], { env });
    expect(host.status.available).toBe(isConfined);
    expect(await host.next()).toEqual({ line: 'up' });
    return { ...host, descendantGone };
  }

  test('a command gets its input, its arguments as typed, and only its own environment', async () => {
    const desk = makeDesk(user);
    const script =
      'cat; printf "%s\\n" "$1" "$NOTE" "$HOME" "$PWD" "${SERVER_KEY-unset}"; echo kept > f; echo no >&2; exit 3';
    const result = await desk.run(
      { ...shell(script, '$(id); "two  words"'), env: { NOTE: "--it's $HOME" } },
      { env: { ...env, SERVER_KEY: 'made-up' } },
    );
    const { workspace } = desk.defaults;
    expect(result).toEqual({
      lines: ['the input', '$(id); "two  words"', "--it's $HOME", workspace, workspace, 'unset'],
      stderr: 'no\n',
      code: 3,
      signal: null,
    });
    expect(fs.readFileSync(path.join(workspace, 'f'), 'utf8')).toBe('kept\n');
  });

  const canFollowNewSessions = process.platform === 'linux';

  test('kill() ends its descendants', async () => {
    const tree = await startTree(parentOf(canFollowNewSessions));
    tree.child.stdin!.write('kill\n');
    expect(await tree.finish()).toMatchObject({ code: null, signal: 'SIGKILL' });
    await expect(tree.descendantGone).resolves.toBeDefined();
  });

  test('its exit ends its descendants', async () => {
    const tree = await startTree(parentOf(isConfined, 'process.exit(0)'));
    expect(await tree.finish()).toMatchObject({ code: 0 });
    await expect(tree.descendantGone).resolves.toBeDefined();
  });

  test('kill -9 of the server ends its descendants', async () => {
    const tree = await startTree(parentOf(canFollowNewSessions));
    tree.child.kill('SIGKILL');
    await expect(tree.descendantGone).resolves.toBeDefined();
  });
}

describeNeeding(['bubblewrap'], 'confined', () => {
  describe.each(testUsers())('as $name', (user) => {
    commonTests(user, { PATH: process.env.PATH }, true);
  });

  test('a bubblewrap that fails is reported in its own words', async () => {
    const folder = temporaryFolder();
    fs.writeFileSync(path.join(folder, 'bwrap'), '#!/bin/sh\necho No namespaces >&2; exit 1', {
      mode: 0o755,
    });
    fs.symlinkSync(findExecutable('nsenter')!, path.join(folder, 'nsenter'));
    const { status } = await makeDesk(currentUser).start([shell(':')], { env: { PATH: folder } });
    expect(status).toEqual({ available: false, reason: 'bubblewrap does not work here: No namespaces' });
  });
});

describe('without bubblewrap', () => {
  commonTests(currentUser, { PATH: '/nowhere' }, false);
});

test('a guard whose lifeline is cut before it starts still ends its command', async () => {
  const cut = fs.openSync('/dev/null', 'r');
  onTestFinished(() => fs.closeSync(cut));
  const stdio: StdioOptions = ['pipe', 'pipe', 'pipe', cut];
  const exits = await Promise.all(
    Array.from(
      { length: 200 },
      () => startProgram('/bin/sh', guardArguments('sleep', ['60']), { stdio }).exited,
    ),
  );
  expect(new Set(exits.map(({ signal }) => signal))).toEqual(new Set(['SIGKILL']));
});

test.each([
  [{ command: 'python3 agent.py' }, 'The command "python3 agent.py" was not found in'],
  [{ command: './agent' }, 'workspaces/one/agent does not exist or is not an executable file'],
  [{ command: '/usr' }, 'The command /usr does not exist or is not an executable file'],
  [{ env: { NOTE: 'a\0--share-net' } }, 'cannot hold a NUL character'],
  [{ env: { 'A=B': 'c' } }, '"A=B" cannot name an environment variable'],
  [{ args: ['x'.repeat(3_000_000)] }, 'too long for this system'],
])('a bad command is refused (%#)', async (change, message) => {
  const command = { ...makeDesk(currentUser).defaults, ...shell(':'), ...change };
  await expect(spawnConfined(command)).rejects.toMatchObject({
    name: 'Refusal',
    message: expect.stringContaining(message),
  });
});
