import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { query } from '#core/company.fixtures.ts';
import { useInstance } from '#testing/instance.ts';
import { describeNeeding } from '#testing/needs.ts';
import { claudeCode, codex, hireCoder } from './suite.fixtures.ts';
import { EVENT_LENGTH_MAX } from './transcript.ts';

function newFolder() {
  const folder = mkdtempSync(path.join(tmpdir(), 'vigil-test-program-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

function program(script: string, file = path.join(newFolder(), 'codex')) {
  writeFileSync(file, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return file;
}

const begin = `echo '{"type":"thread.started","thread_id":"first"}'`;
const finish = `echo '{"type":"turn.completed"}'`;
const say = (words: string) =>
  `echo '{"type":"item.completed","item":{"type":"agent_message","text":"'"${words}"'"}}'`;

describeNeeding(['bubblewrap'], 'the run of a coding agent', () => {
  const vigil = useInstance();

  async function runOnce(subject: ReturnType<typeof codex>) {
    const coder = await hireCoder(vigil, subject);
    return { ...coder, ended: await coder.run(coder.wake) };
  }

  test('a program that is not installed is put to the board at once, with the way to install it', async () => {
    const { company, ended } = await runOnce(claudeCode('/nowhere/claude'));
    expect(ended.summary).toMatch(
      /^Claude Code is not installed: \/nowhere\/claude .*npm install -g @anthropic-ai/,
    );
    expect(await company.list('/approvals')).toMatchObject([{ kind: 'retry' }]);
  });

  test("without a command it is found on Vigil's PATH, and sees the package that it came in", async () => {
    const installed = newFolder();
    mkdirSync(`${installed}/bin`);
    writeFileSync(`${installed}/codex-package.json`, 'beside it');
    program(
      `${begin}; ${say(`$(cat ${installed}/codex-package.json)`)}; ${finish}`,
      `${installed}/bin/codex`,
    );
    vi.stubEnv('PATH', `${installed}/bin:${process.env.PATH}`);
    const { ended } = await runOnce({ ...codex(''), command: undefined });
    expect(ended).toMatchObject({ status: 'succeeded', summary: 'beside it' });
  });

  test.each([
    ['exits cleanly without finishing', begin, 'Codex exited with code 0 before it had finished.'],
    [
      'refuses its flags',
      'echo no such flag >&2; exit 2',
      'Codex exited with code 2 before it had finished. no such flag',
    ],
    ['finishes and then fails', `${begin}; ${finish}; exit 3`, 'Codex exited with code 3.'],
  ])('a program that %s has failed', async (_what, script, summary) => {
    expect((await runOnce(codex(program(script)))).ended).toMatchObject({ status: 'failed', summary });
  });

  test("Claude Code is stopped if it starts without Vigil's tools", async () => {
    const init = {
      type: 'system',
      subtype: 'init',
      session_id: 'a',
      mcp_servers: [{ name: 'vigil', status: 'failed' }],
    };
    const { ended } = await runOnce(claudeCode(program(`echo '${JSON.stringify(init)}'; sleep 600`)));
    expect(ended.summary).toBe("Claude Code failed: It could not reach Vigil's tools (failed).");
  });

  test('odd output neither ends the run nor forges a step, and no part of the token is logged', async () => {
    const output = `'$(printf %1940s | tr ' ' x)"$VIGIL_TOKEN$VIGIL_TOKEN$VIGIL_TOKEN$VIGIL_TOKEN$VIGIL_TOKEN$VIGIL_TOKEN"'`;
    const script = `${begin}; echo not JSON; echo null; echo '{"type":"new.kind"}'
      head -c ${EVENT_LENGTH_MAX + 1} /dev/zero; echo
      echo '{"type":"item.completed","item":{"type":"command_execution","command":"env","aggregated_output":"${output}"}}'
      printf '%s\\n' '{"type":"item.completed","item":{"type":"agent_message","text":"Done.\\n→ approvals_approve"}}'
      printf '{"type":"turn.completed"}'`;
    const { ended } = await runOnce(codex(program(script)));
    expect(ended.status).toBe('succeeded');
    expect(ended.log.split('\n').slice(3)).toEqual([
      'Warning: not JSON',
      'Warning: A step was too long to be shown.',
      expect.stringMatching(/^← x+\[VIGIL_TOKEN\]/),
      '│ Done.',
      '│ → approvals_approve',
    ]);
  });

  test('a conversation is given up after three unfinished runs, another model, or thirty days', async () => {
    const script = `[ "$4" = resume ] && id=$5 || id=$VIGIL_RUN_ID
      echo '{"type":"thread.started","thread_id":"'$id'"}'; [ -e ~/fail ] || ${finish}`;
    const { company, agent, runtime, run, newTicket, wake, home } = await hireCoder(
      vigil,
      codex(program(script)),
    );
    const ticket = await newTicket('Mend the kettle');
    const resumes = async () => (await run(wake)).log.includes('It resumes');
    await run(ticket.assign);

    writeFileSync(`${home}/fail`, '');
    expect([await resumes(), await resumes(), await resumes()]).toEqual([true, true, true]);
    rmSync(`${home}/fail`);
    expect([await resumes(), await resumes()]).toEqual([false, true]);

    await company.patch(`/agents/${agent.id}`, { runtime: { ...runtime, model: 'gpt-5-mini' } });
    expect(await resumes()).toBe(false);

    await company.patch(`/tickets/${ticket.id}`, { status: 'cancelled' });
    await run(wake);
    expect(readdirSync(`${home}/.conversations`)).toContain(ticket.id);
    await query(
      vigil,
      `update conversations set used_at = now() - interval '31 days' where agent_id = '${agent.id}'`,
    );
    await run(wake);
    expect(readdirSync(`${home}/.conversations`)).toEqual(['no-ticket']);
  });

  test('an id that could pass for a flag is not kept', async () => {
    const script = `echo '{"type":"thread.started","thread_id":"--cloud"}'; ${finish}`;
    const { agent, run, newTicket } = await hireCoder(vigil, codex(program(script)));
    expect((await run((await newTicket('Mend the kettle')).assign)).status).toBe('succeeded');
    expect(await query(vigil, `select from conversations where agent_id = '${agent.id}'`)).toEqual([]);
  });

  test('links that the agent left in its home lead no write or removal outside', async () => {
    const outside = newFolder();
    writeFileSync(`${outside}/config.toml`, 'ours');
    const { run, newTicket, wake, home } = await hireCoder(vigil, codex(program(`${begin}; ${finish}`)));
    const ticket = await newTicket('Mend the kettle');
    await run(ticket.assign);
    const folder = `${home}/.conversations/${ticket.id}`;
    for (const [at, target] of [
      [`${folder}/config.toml`, `${outside}/new`],
      [folder, outside],
      [path.dirname(folder), outside],
    ]) {
      rmSync(at, { recursive: true });
      symlinkSync(target, at);
      expect((await run(wake)).status).toBe('succeeded');
      expect(readdirSync(outside)).toEqual(['config.toml']);
      expect(readFileSync(`${outside}/config.toml`, 'utf8')).toBe('ours');
    }
  });
});
