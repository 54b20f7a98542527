import { expect, test } from 'vitest';
import { describeNeeding } from '#testing/needs.ts';
import { PRIVATE_KEY, shared } from './connection.fixtures.ts';
import { readPolymarketKey } from './key.ts';

const digits = PRIVATE_KEY.slice(2);
const read = (fields) =>
  readPolymarketKey({ privateKey: PRIVATE_KEY, walletType: 'deposit', heartbeat: false, ...fields });

test.each([
  ['bare', digits],
  ['in capitals', PRIVATE_KEY.toUpperCase()],
  ['quoted, with a line end', ` "${PRIVATE_KEY}"\r\n`],
  ['wrapped, after a byte order mark', `\uFEFF${digits.slice(0, 32)}\n ${digits.slice(32)}`],
])('a key pasted %s reads the same', async (_, privateKey) => {
  expect(await read({ privateKey })).toEqual({ ...(await read({})), privateKey: PRIVATE_KEY });
});

test.each([
  [{ privateKey: digits.slice(1) }, 'privateKey: give 64 hex digits'],
  [{ privateKey: digits.slice(0, 40) }, 'privateKey: this is an address'],
  [{ privateKey: '0'.repeat(64) }, 'privateKey: no wallet'],
  [{ privateKey: 'f'.repeat(64) }, 'privateKey: no wallet'],
  [{ funder: PRIVATE_KEY }, 'funder: give an address'],
  [{ funder: digits.slice(0, 40) }, 'funder: this address does not belong'],
  [{ walletType: 'magic' }, 'walletType: give one of'],
])('a bad field is named and never quoted (%#)', async (fields, words) => {
  const error = await read(fields).catch((refusal) => refusal);
  expect(error).toMatchObject({ code: 'invalid_input', message: expect.stringContaining(words) });
  expect(error.message).not.toContain('5a5a5a');
});

test('a funder of another type names that type', async () => {
  const { funder } = await read({ walletType: 'safe' });
  await expect(read({ funder })).rejects.toThrow('so choose safe');
});

describeNeeding(['shared'], 'signing vectors', () => {
  test('every wallet is derived, and the older deposit wallet is accepted', async () => {
    const { privateKey, wallets } = shared('signing-vectors');
    const funderOf = async (walletType, funder?) => (await read({ privateKey, walletType, funder })).funder;
    expect({
      eoa: await funderOf('eoa'),
      proxy: await funderOf('proxy'),
      safe: await funderOf('safe'),
      depositWalletBeacon: await funderOf('deposit'),
      depositWalletUups: await funderOf('deposit', wallets.depositWalletUups.toLowerCase()),
    }).toEqual(wallets);
  });
});
