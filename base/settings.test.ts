import { expect, test } from 'vitest';
import { readSettings } from './settings.ts';

test('a blank setting is unset, and space around one is dropped', () => {
  expect(readSettings({ DATABASE_URL: ' ', VIGIL_TOKEN: ' made-up\r\n' })).toEqual({
    token: 'made-up',
    logLevel: 'warn',
  });
});

test.for([
  ['DATABASE_URL', 'mysql://user:hidden@db/vigil'],
  ['REDIS_URL', ':hidden@cache:6379'],
  ['VIGIL_URL', 'hidden:3100'],
  ['VIGIL_LOG_LEVEL', 'hidden'],
] as const)('a bad %s is refused by name, without quoting it', ([name, value]) => {
  expect(() => readSettings({ [name]: value })).toThrow(new RegExp(`^${name} must (?!.*hidden)`));
});
