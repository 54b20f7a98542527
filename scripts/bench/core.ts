// By the method of Paperclip's measuring script, step for step.
import { randomBytes } from 'node:crypto';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { BuiltVigil } from './built-vigil.ts';
import { median, perSecond, readIfThere, report, timeMs, treeMiB, until } from './measures.ts';
import { measurePaperclip, type CoreFigures } from './peers.ts';

interface Run {
  readonly status: string;
  readonly finishedAt: string | null;
}

export const newCompany = async (vigil: BuiltVigil): Promise<string> =>
  `/companies/${(await vigil.call<{ id: string }>('POST', '/companies', { name: 'Bench' })).id}`;

export async function newAgent(
  vigil: BuiltVigil,
  company: string,
  script: string,
  more: object = {},
): Promise<string> {
  const agent = {
    name: 'Agent',
    role: 'clerk',
    runtime: { kind: 'process', command: '/bin/bash', args: ['-c', script] },
    ...more,
  };
  return (await vigil.call<{ id: string }>('POST', `${company}/agents`, agent)).id;
}

export async function finishedRuns(
  vigil: BuiltVigil,
  company: string,
  count: number,
  sinceMs: number,
): Promise<number[] | false> {
  const { items } = await vigil.call<{ items: Run[] }>('GET', `${company}/runs?limit=${count}`);
  const times = items.map(({ finishedAt }) => Date.parse(finishedAt ?? ''));
  if (times.length < count || !times.every((atMs) => atMs >= sinceMs)) return false;
  if (items.some(({ status }) => status !== 'succeeded')) throw new Error('A run failed.');
  return times;
}

async function wakeMs(vigil: BuiltVigil): Promise<number> {
  const company = await newCompany(vigil);
  const id = await newAgent(vigil, company, 'echo $EPOCHREALTIME >> stamps');
  const stamps = path.join(vigil.dataDir, 'workspaces', path.basename(company), id, 'stamps');
  const samples: number[] = [];
  for (let index = 0; index < 35; index++) {
    const sentAtMs = Date.now();
    await vigil.call('POST', `${company}/agents/${id}/wake`, {});
    samples.push(Number(await until(() => readIfThere(stamps).split('\n')[index], 20)) * 1_000 - sentAtMs);
    await until(() => finishedRuns(vigil, company, 1, sentAtMs), 80);
    await sleep(150);
  }
  return median(samples.slice(5));
}

async function runsPerSecond(vigil: BuiltVigil): Promise<number> {
  const company = await newCompany(vigil);
  const agents: string[] = [];
  while (agents.length < 50) agents.push(await newAgent(vigil, company, 'true'));
  const rounds: number[] = [];
  while (rounds.length < 3) {
    const startedAtMs = Date.now();
    await Promise.all(agents.map((id) => vigil.call('POST', `${company}/agents/${id}/wake`, {})));
    const times = await until(() => finishedRuns(vigil, company, 50, startedAtMs), 1_000);
    rounds.push(50_000 / (Math.max(...times) - startedAtMs));
  }
  return median(rounds);
}

export async function benchCore(): Promise<void> {
  const paperclip = measurePaperclip();
  const tell = (figure: string, value: number, name: keyof CoreFigures): void =>
    report(figure, value, paperclip && ['Paperclip', paperclip[name]]);

  await using vigil = new BuiltVigil();
  await vigil.start();
  await vigil.stop();
  tell('Second start, ms', await timeMs(() => vigil.start()), 'secondStartMs');
  await sleep(30_000);
  tell('Idle memory, MiB', treeMiB(vigil.pid), 'idlePssMiB');
  tell('Wake, confined, ms', await wakeMs(vigil), 'wakeP50Ms');
  tell('Runs a second, confined', await runsPerSecond(vigil), 'runsPerSecond');
  const tickets = `${await newCompany(vigil)}/tickets`;
  const create = (): Promise<unknown> =>
    vigil.call('POST', tickets, { title: `Ticket ${randomBytes(6).toString('hex')}`, body: 'x'.repeat(200) });
  tell('Ticket creates a second', await perSecond(1_000, 10, create), 'ticketCreatesPerSecond');

  await vigil.stop();
  await vigil.start({ confined: false });
  tell('Wake, unconfined, ms', await wakeMs(vigil), 'wakeP50Ms');
  tell('Runs a second, unconfined', await runsPerSecond(vigil), 'runsPerSecond');
}
