import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import path from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { syncFolder } from '#base/data-dir/durable-file.ts';
import { messageOf, Refusal } from '#base/errors.ts';
import { readSettings } from '#base/settings.ts';
import type { Header } from '#core/backups/format.ts';
import type { RestoreOptions } from '../instance/restore.ts';
import { findServer } from './client.ts';
import { dataDirFlag, dataDirOption, jsonOption, printJson } from './options.ts';
import { print } from './terminal.ts';

async function dumpStored(stack: AsyncDisposableStack, dataDir: string): Promise<Readable> {
  const { openExistingStorage } = await import('../instance/storage.ts');
  const { rooms } = await import('../instance/rooms.ts');
  const { dumpDatabase } = await import('#core/backups/dump.ts');
  const { databaseUrl } = await openExistingStorage(stack, readSettings(), dataDir);
  return dumpDatabase(databaseUrl, rooms);
}

/** The file appears only once it has been read back whole. */
async function backUp(file: string, dataDir: string): Promise<Header> {
  if (existsSync(file)) throw new Refusal('conflict', `${file} exists already. Give the name of a new file.`);
  await using stack = new AsyncDisposableStack();
  const server = await findServer(dataDir);
  const sent = await server?.download('/backup').catch((error: unknown) => {
    // After a crash, another process may have the pid that the data directory remembers.
    if (error instanceof Refusal && readSettings().serverUrl === undefined) return undefined;
    throw error;
  });
  const backup = sent ?? (await dumpStored(stack, dataDir));
  const draft = `${file}.${process.pid}.draft`;
  try {
    await pipeline(backup, createWriteStream(draft, { flags: 'wx', mode: 0o600, flush: true }));
    const header = await (await import('#core/backups/format.ts')).checkBackup(createReadStream(draft));
    await rename(draft, file);
    syncFolder(path.dirname(file));
    return header;
  } catch (error) {
    await rm(draft, { force: true });
    throw new Refusal('unavailable', `No backup was written to ${file}: ${messageOf(error)}`, {
      cause: error,
    });
  }
}

export function addBackupCommands(program: Command): void {
  program
    .command('backup')
    .description('save every record of the instance to one file, with or without a running server')
    .argument('<file>', 'a new file, such as vigil.backup')
    .addOption(dataDirOption())
    .addOption(jsonOption())
    .action(async (file: string, { dataDir, json }: { dataDir: string; json?: boolean }) => {
      const { takenAt, note } = await backUp(file, dataDir);
      if (json) printJson({ file: path.resolve(file), takenAt, note });
      else print(`Saved ${file}, as of ${takenAt}.`, note);
    });

  program
    .command('restore')
    .description('load a backup into a new data directory, or into the empty database at DATABASE_URL')
    .argument('<file>', 'what vigil backup saved')
    .option('--new-key', 'the secret key is lost: go on without what it encrypted and signed')
    .addOption(dataDirOption())
    .addOption(jsonOption())
    .action(async (file: string, options: RestoreOptions & { json?: boolean }) => {
      const { restoreInstance } = await import('../instance/restore.ts');
      const { gap, verification } = await restoreInstance(readSettings(), file, options);
      const problems = verification.chains.flatMap(({ problem }) => problem ?? []);
      if (options.json)
        printJson({ from: gap.from, to: gap.to, keyLost: gap.keyLost, whole: verification.whole });
      else
        print(
          `Restored every record up to ${gap.from}. Next:`,
          `1. Make sure that the old instance is stopped. Then, with the same DATABASE_URL and VIGIL_SECRET_KEY if you set them: vigil start${dataDirFlag(options.dataDir)}`,
          '2. Confirm that in the inbox of each company with a desk. Until then it is halted.',
          '3. Confirm or revoke each API token on the Instance page, and resume the model agents.',
          ...(gap.keyLost ? ['4. Enter every venue, model, odds and alert key again.'] : []),
        );
      if (problems.length > 0)
        throw new Error(`The records are restored, but an audit chain is not whole. ${problems.join(' ')}`);
    });
}
