import { once } from 'node:events';
import * as fs from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { describeNeeding } from '#testing/needs.ts';
import { currentUser, testUsers } from '#testing/processes.ts';
import { packageRoot } from '../package-root.ts';
import { listenOnLoopback, makeDesk, node, shell } from './desk.fixtures.ts';
import { spawnConfined } from './index.ts';

const dial = (port: number) =>
  node(`net.connect(${port}, '127.0.0.1').on('error', (e) => console.log(e.code))
    .on('connect', () => { console.log('connected'); process.exit() })`);

describeNeeding(['bubblewrap'], 'under bubblewrap', () => {
  describe.each(testUsers())('as $name', (user) => {
    test('only the workspace shows of the data directory, even to arguments and planted links', async () => {
      const desk = makeDesk(user);
      const outside = path.join(user.folder(), 'private');
      fs.writeFileSync(outside, 'also secret');
      const alias = path.join(user.folder(), 'alias');
      fs.symlinkSync(desk.secretFile, alias);
      const planted = path.join(desk.defaults.workspace, 'planted');
      const host = await desk.start([
        shell(`ln -s ${outside} planted; ls ${desk.dataDir}`),
        shell('cat "$@"', desk.secretFile, alias, planted),
      ]);
      expect(host.status).toEqual({ available: true });
      expect(await host.finish()).toMatchObject({ lines: ['workspaces'], code: 0 });
      const { lines, stderr } = await host.finish();
      expect(lines).toEqual([]);
      expect(stderr.match(/No such file/g)).toHaveLength(3);
    });

    test('a script named by its path can be read, but not changed, and its neighbours cannot', async () => {
      const folder = user.folder();
      fs.writeFileSync(path.join(folder, 'agent.sh'), `#!/bin/sh\nls ${folder}; echo >> "$0"`);
      fs.chmodSync(path.join(folder, 'agent.sh'), 0o777);
      fs.writeFileSync(path.join(folder, 'neighbour'), '');
      fs.symlinkSync('agent.sh', path.join(folder, 'agent'));
      expect(await makeDesk(user).run({ command: path.join(folder, 'agent'), args: [] })).toMatchObject({
        lines: ['agent', 'agent.sh'],
        stderr: expect.stringContaining('Read-only file system'),
      });
    });

    test('it has no capabilities, no view of other processes, and a /tmp of its own', async () => {
      const host = await makeDesk(user).start([
        shell(
          `grep -E '^Cap(Eff|Bnd)' /proc/self/status; ls /proc/${process.pid} /etc/shadow; touch /tmp/mark`,
        ),
        shell('test -e /tmp/mark'),
      ]);
      const { lines, stderr, code } = await host.finish();
      expect(lines).toEqual(['CapEff:\t0000000000000000', 'CapBnd:\t0000000000000000']);
      expect([stderr.match(/No such file/g).length, code]).toEqual([2, 0]);
      expect(await host.finish()).toMatchObject({ code: 1 });
    });

    test('it reaches the API at once, and no other server', async () => {
      const port = await listenOnLoopback();
      const echo = node(`fetch('http://localhost:80', { method: 'POST', body: 'x'.repeat(3e6) })
        .then((reply) => reply.text()).then((body) => console.log(body.length))`);
      const onPort80 = { ...echo, apiPort: 80 };
      const host = await makeDesk(user).start([onPort80, onPort80, dial(port)]);
      expect(await host.finish()).toMatchObject({ lines: ['3000000'] });
      expect(await host.finish()).toMatchObject({ lines: ['3000000'] });
      expect(await host.finish()).toMatchObject({ lines: ['ECONNREFUSED'] });
    });
  });

  test('a data directory inside the package is hidden, and the package is read-only', async () => {
    const dataDir = fs.mkdtempSync(path.join(packageRoot, 'node_modules/.data-'));
    onTestFinished(() => fs.rmSync(dataDir, { recursive: true }));
    const script =
      'cd "$1"; ls "$2"; grep -c vigil-desk\\" package.json; ls -A .git/; touch "$2/x" "$2.x" ~/x';
    const { lines, stderr } = await makeDesk(currentUser, dataDir).run(shell(script, packageRoot, dataDir));
    expect(lines).toEqual(['workspaces', '1']);
    expect(stderr.match(/Read-only file system/g)).toHaveLength(2);
  });

  test('a descriptor that the server inherited is not passed on', async () => {
    const desk = makeDesk(currentUser);
    const descriptor = fs.openSync(desk.dataDir, 'r');
    onTestFinished(() => fs.closeSync(descriptor));
    const stdio = ['pipe', 'pipe', 'pipe', ...Array(37).fill('ignore'), descriptor];
    const script = 'cat /proc/self/fd/40/secret-key; for n in 3 4 5 6 7; do readlink /proc/$$/fd/$n; done';
    expect(await desk.run(shell(script), { stdio })).toMatchObject({ lines: [] });
  });

  test('runs that overlap cannot reach each other', async () => {
    const { defaults } = makeDesk(currentUser);
    const serve = node("net.createServer().listen(4200, '127.0.0.1', () => console.log('up'))");
    const server = await spawnConfined({ ...defaults, ...serve });
    onTestFinished(server.kill);
    await once(server.stdout, 'data');
    const client = await spawnConfined({ ...defaults, ...dial(4200) });
    expect(await text(client.stdout)).toBe('ECONNREFUSED\n');
  });

  test('runs killed while their sandbox is being built all end, and leave nothing open', async () => {
    const { defaults } = makeDesk(currentUser);
    const openCount = () => fs.readdirSync('/proc/self/fd').length;
    await (
      await spawnConfined({ ...defaults, ...shell(':') })
    ).exited;
    const openBefore = openCount();
    for (let delayMs = 0; delayMs < 25; delayMs++) {
      const tree = await spawnConfined({ ...defaults, ...shell('sleep 600') });
      setTimeout(tree.kill, delayMs);
      expect(await tree.exited).toEqual({ code: null, signal: 'SIGKILL' });
    }
    await expect.poll(openCount).toBeLessThanOrEqual(openBefore);
  });
});
