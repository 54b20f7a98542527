import { globSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { packageRoot } from '#base/package-root.ts';
import { hire, newCompany } from '#core/company.fixtures.ts';
import { runVigil, startVigil } from '#testing/command.ts';
import { openFund, writeQuotes } from '#testing/desk.ts';
import { examplesIn, readSource } from '#testing/docs.ts';
import { useInstance } from '#testing/instance.ts';
import { temporaryFolder } from '#testing/processes.ts';

vi.setConfig({ testTimeout: 120_000 });
const vigil = useInstance();
const jsonIn = (page: string) => examplesIn(page, 'json').map((text) => JSON.parse(text));

function saved(name: string, text: string) {
  const file = path.join(temporaryFolder(), name);
  writeFileSync(file, text);
  return file;
}

async function printedBy(...args: string[]) {
  const { code, stdout, stderr } = await runVigil(args);
  expect(code, `${args.join(' ')}: ${stderr}`).toBe(0);
  return stdout;
}

// No agent here has work or a timer that is due, so nothing is called.
test('the providers, prices, runtimes and heartbeats are accepted', async () => {
  const company = await newCompany(vigil);
  const [anthropic, ollama, price] = jsonIn('providers');
  await company.put('/providers/anthropic', anthropic);
  await company.put('/providers/ollama', ollama);
  await company.put('/prices', price);
  const runtimes = ['runtimes', 'coding-agents', 'remote-agents'].flatMap(jsonIn).filter(({ kind }) => kind);
  expect(runtimes.map(({ kind }) => kind)).toEqual(['model', 'claude-code', 'acp', 'http']);
  for (const runtime of runtimes) expect(await hire(company, { runtime })).toMatchObject({ runtime });
  const [heartbeats] = jsonIn('agents');
  expect(await hire(company, { heartbeats })).toMatchObject({ heartbeats });
});

test('the mission makes a company, which takes the alert channel', async () => {
  // No agent runs here, and the channel's host is replaced, so nothing leaves the machine.
  const { api, url } = await startVigil(['--empty', '--roles', 'none', '--data-dir', temporaryFolder()]);
  const { companyId, ceoId } = await api.post('/missions', jsonIn('governance')[0]);
  const company = api.inCompany(companyId);
  expect(await company.list('/agents')).toMatchObject([{ id: ceoId, monthlyBudget: '25.00' }]);

  const [channel] = jsonIn('phones');
  const to = { ...channel.to, url: url + new URL(channel.to.url).pathname };
  await company.post('/alert-channels', { ...channel, to, ownNetwork: true });
  expect(await company.list('/alert-channels')).toMatchObject([{ name: 'My phone', kind: 'ntfy' }]);
});

test('the feeds and the skill fit a template', async () => {
  const skills = [{ files: [{ path: 'SKILL.md', text: examplesIn('skills', 'markdown')[0] }] }];
  const template = { ...jsonIn('templates')[0], ...jsonIn('research')[0], skills };
  expect((await vigil.api.post('/imports/preview', { template })).facts.join(' ')).toMatch(
    /Skills: 1\..*News feeds: 1\./,
  );
});

test('the basket and the forecast are taken', async () => {
  const markets = ['kalshi:KXFED-26DEC', 'polymarket:0x12ab', 'kalshi:RAIN'];
  const desk = await openFund(vigil.api, {
    recordings: [writeQuotes(vigil.dataDir, () => markets.map((market) => ({ market })))],
  });
  for (const page of ['baskets', 'strategies']) {
    const [, route, body] = /curl "\S+\$COMPANY(\S+)"[^]*?-d '([^']*)'/.exec(readSource(`docs/${page}.md`))!;
    expect(await desk.post(route!, JSON.parse(body!))).toHaveProperty('id');
  }
});

test('the recordings are read', async () => {
  const own = saved('rain.jsonl', examplesIn('recordings', 'jsonl')[0]!.replace(/.*"settled".*\n/, ''));
  expect(JSON.parse(await printedBy('book', own, '--json'))).toEqual(jsonIn('recordings')[0]);
  for (const table of examplesIn('recordings', 'csv'))
    expect(await printedBy('book', saved('quotes.csv', table))).toContain('RAIN');
});

test('the strategy trades on its series', async () => {
  const recording = writeQuotes(temporaryFolder(), () => [{ market: 'kalshi:RAIN' }]);
  const files = [
    '--strategy',
    saved('rain.ts', examplesIn('strategies', 'ts')[0]!),
    '--series',
    saved('rain.csv', examplesIn('backtests', 'csv')[0]!),
  ];
  expect(JSON.parse(await printedBy('backtest', recording, ...files, '--json')).fills[0]).toMatchObject({
    outcome: 'yes',
  });
});

test('every command that is shown exists, with its flags', async () => {
  const pages = ['README.md', ...globSync('docs/*.md', { cwd: packageRoot })].map(readSource).join('\n');
  const shown = [
    ...pages.matchAll(
      /(?:^|`|bin\/)vigil(?:\.js)? ((?:strategy|pairs) [a-z]+|audit verify|[a-z][a-z-]*)([^`#\n]*)/gm,
    ),
  ];
  expect(shown.length).toBeGreaterThan(50);
  for (const [command, uses] of Map.groupBy(shown, ([, name]) => name!)) {
    const help = await printedBy(...command.split(' '), '--help');
    expect(help).toContain(`Usage: vigil ${command}`);
    expect(
      uses.flatMap(([, , rest]) => rest!.match(/--[a-z-]+/g) ?? []).filter((flag) => !help.includes(flag)),
      command,
    ).toEqual([]);
  }
});
