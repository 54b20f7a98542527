import * as fs from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { currentUser, temporaryFolder, testUsers } from '#testing/processes.ts';
import { defaultDataDir, openDataDir, readOrCreateSecret } from './data-dir.ts';

const HOLDER = 'base/data-dir/holder.fixtures.ts';
const ordinaryUser = testUsers().at(-1)!;

test('the default is VIGIL_DATA_DIR, or else in the home folder', () => {
  expect(defaultDataDir()).toBe(path.join(homedir(), '.vigil'));
  vi.stubEnv('VIGIL_DATA_DIR', 'desk');
  expect(defaultDataDir()).toBe(path.resolve('desk'));
});

describe('opening', () => {
  test('creates a private directory, held until it is released', async () => {
    const given = path.join(temporaryFolder(), 'new/desk');
    const dataDir = await openDataDir(path.relative('.', given));
    expect(dataDir.path).toBe(given);
    expect(fs.statSync(given).mode & 0o777).toBe(0o700);
    await expect(openDataDir(given)).rejects.toThrow('is in use');
    // The failed attempt above must not have loosened the lock.
    await expect(currentUser.start(HOLDER, [given]).nextLine()).rejects.toThrow('is in use');
    await dataDir.release();
    expect(await currentUser.start(HOLDER, [given]).nextLine()).toBe('held');
  });

  test('names the process that holds it, and succeeds right after its kill -9', async () => {
    const dataDir = temporaryFolder();
    const holder = currentUser.start(HOLDER, [dataDir], { env: { NODE_OPTIONS: '--expose-gc' } });
    await holder.nextLine();
    await expect(openDataDir(dataDir)).rejects.toMatchObject({
      code: 'conflict',
      message: expect.stringContaining(`${dataDir} is in use by another Vigil (pid ${holder.child.pid})`),
    });
    holder.child.kill('SIGKILL');
    await (await openDataDir(dataDir)).release();
  });

  test('has one winner among processes that start together', async () => {
    const dataDir = path.join(temporaryFolder(), 'desk');
    const outcomes = await Promise.all(
      [1, 2, 3, 4].map(() =>
        currentUser
          .start(HOLDER, [dataDir])
          .nextLine()
          .catch((error) => /in use/.exec(error.message)?.[0] ?? error.message),
      ),
    );
    expect(outcomes.toSorted((a, b) => a.localeCompare(b))).toEqual(['held', 'in use', 'in use', 'in use']);
  });

  test.each([
    ['2\n', 'written by a newer Vigil (format 2; this one reads format 1)'],
    ['one', 'format-version is damaged'],
  ])('refuses the format %j', async (format, message) => {
    const dataDir = temporaryFolder();
    fs.writeFileSync(path.join(dataDir, 'format-version'), format);
    await expect(openDataDir(dataDir)).rejects.toThrow(message);
    expect(fs.readdirSync(dataDir)).toEqual(['format-version']);
  });

  test('refuses a path that is no directory', async () => {
    const file = path.join(temporaryFolder(), 'file');
    fs.writeFileSync(file, '');
    await expect(openDataDir(file)).rejects.toThrow(`${file} as the data directory: it is not a directory`);
    await expect(openDataDir(path.join(file, 'desk'))).rejects.toThrow('part of its path is not a directory');
    await expect(openDataDir('')).rejects.toThrow('is empty');
  });

  test('refuses a directory that the user cannot write to', async () => {
    const dataDir = ordinaryUser.folder();
    fs.chmodSync(dataDir, 0o500);
    await expect(ordinaryUser.start(HOLDER, [dataDir]).nextLine()).rejects.toThrow(
      `Cannot use ${dataDir} as the data directory: this user may not write to it`,
    );
  });
});

describe('a secret', () => {
  test('is made once, privately', () => {
    const dataDir = temporaryFolder();
    const secret = readOrCreateSecret(dataDir, 'key');
    expect(secret).toMatch(/^[0-9a-f]{64}$/);
    expect(readOrCreateSecret(dataDir, 'key')).toBe(secret);
    expect(fs.readdirSync(dataDir)).toEqual(['key']);
    expect(fs.statSync(path.join(dataDir, 'key')).mode & 0o777).toBe(0o600);
    expect(readOrCreateSecret(dataDir, 'other')).not.toBe(secret);
  });

  test('reads the same after an editor saved it, and is never replaced when emptied', () => {
    const dataDir = temporaryFolder();
    fs.writeFileSync(path.join(dataDir, 'key'), '\uFEFFabc \r\n');
    expect(readOrCreateSecret(dataDir, 'key')).toBe('abc');
    fs.writeFileSync(path.join(dataDir, 'key'), '');
    expect(() => readOrCreateSecret(dataDir, 'key')).toThrow('is empty');
  });
});
