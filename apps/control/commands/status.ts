import type { Command } from 'commander';
import type { InstanceStatus } from '#core/instance/status.ts';
import { requireServer } from './client.ts';
import { dataDirOption, jsonOption, printJson } from './options.ts';
import { print, printTable } from './terminal.ts';

function printStatus({ processes, queues, companies, problems, ...stores }: InstanceStatus): void {
  const processRows = processes.map((each) => [
    each.kind,
    each.host,
    each.pid,
    each.alive ? 'up' : 'lost',
    each.roles.join(',') || 'none',
    each.version,
  ]);
  printTable(
    ['PROCESS', 'HOST', 'PID', 'STATE', 'ROLES', 'VERSION'],
    processRows,
    'No process has reported.',
  );
  print('');
  const queueRows = queues.map(({ name, running, waiting, lagSeconds }) => [
    name,
    running,
    waiting,
    `${lagSeconds.toFixed(1)} s`,
  ]);
  printTable(['QUEUE', 'RUNNING', 'WAITING', 'LAG'], queueRows, 'There is no queue.');
  print(
    '',
    `Companies: ${companies.length}. Database: ${Math.round(stores.databaseBytes / 1e6)} MB. Queue: on ${stores.queueBackend}. Last backup: ${stores.lastBackupAt ?? 'none'}.`,
    ...(problems.length === 0 ? ['All is well.'] : problems.map((problem) => `Problem: ${problem}`)),
  );
}

export function addStatusCommand(program: Command): void {
  program
    .command('status')
    .description('show the processes, the queues and any problem; exits 0 when there is none')
    .addOption(dataDirOption())
    .addOption(jsonOption())
    .action(async ({ dataDir, json }: { dataDir: string; json?: boolean }) => {
      const status = await (await requireServer(dataDir)).request<InstanceStatus>('GET', '/status');
      (json ? printJson : printStatus)(status);
      if (status.problems.length > 0) process.exitCode = 1;
    });
}
