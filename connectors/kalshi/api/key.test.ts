import { constants, createPrivateKey, generateKeyPairSync, verify } from 'node:crypto';
import { inspect } from 'node:util';
import { describe, expect, test } from 'vitest';
import { hostsOf } from './hosts.ts';
import { readKalshiKey, signerOf } from './key.ts';

const rsa = generateKeyPairSync('rsa', { modulusLength: 2048 });
const seeded = Buffer.concat([Buffer.from('302e020100300506032b657004220420', 'hex'), Buffer.alloc(32, 1)]);
const ed25519 = createPrivateKey({ key: seeded, format: 'der', type: 'pkcs8' });
const pem = (key, type = 'pkcs8', more = {}) => key.export({ type, format: 'pem', ...more });
const read = (privateKey, more = {}) => readKalshiKey({ keyId: 'id-1', privateKey, subaccount: 0, ...more });
const URL_SIGNED = 'http://127.0.0.1/trade-api/v2/portfolio/balance?subaccount=0';

test('an Ed25519 signature is the known one', () => {
  expect(signerOf(read(pem(ed25519)))(1_700_000_000_000, 'GET', URL_SIGNED)).toEqual({
    'KALSHI-ACCESS-KEY': 'id-1',
    'KALSHI-ACCESS-TIMESTAMP': '1700000000000',
    'KALSHI-ACCESS-SIGNATURE':
      'SRcctjCLGhEbViyncQNCsjAC0KMxEoxHI7N79QG1DV2YqiBv8xP3ZCrNPPP0ziwAUu2moxICnAeHkRNObjK1DA==',
  });
});

test('an RSA signature is PSS with a salt of 32 bytes', () => {
  const signature = signerOf(read(pem(rsa.privateKey)))(7, 'GET', URL_SIGNED)['KALSHI-ACCESS-SIGNATURE'];
  const key = { key: rsa.publicKey, padding: constants.RSA_PKCS1_PSS_PADDING, saltLength: 32 };
  const text = Buffer.from('7GET/trade-api/v2/portfolio/balance');
  expect(verify('sha256', text, key, Buffer.from(signature, 'base64'))).toBe(true);
});

describe.each([
  ['RSA in PKCS#1', rsa.privateKey, 'pkcs1'],
  ['RSA in PKCS#8', rsa.privateKey, 'pkcs8'],
  ['Ed25519', ed25519, 'pkcs8'],
])('%s', (_, key, type) => {
  test.each(
    Object.entries({
      CRLF: (text) => text.replaceAll('\n', '\r\n'),
      'CR alone': (text) => text.replaceAll('\n', '\r'),
      'a byte-order mark and blank lines': (text) => `\uFEFF\n\n${text}\n\n`,
      'JSON escapes and quotes': (text) => JSON.stringify(text.replaceAll('\n', '\r\n')),
      'doubled escapes': (text) => JSON.stringify(JSON.stringify(text)),
      'a line of an .env file': (text) => `KALSHI_KEY='${text.replaceAll('\n', '\\n')}'`,
      'spaces for newlines': (text) => text.replaceAll('\n', ' '),
      'no newlines': (text) => text.replaceAll('\n', ''),
      'indented, with no-break spaces': (text) => text.replaceAll('\n', '\n  ').replaceAll(' ', '\u00a0'),
      'typographic dashes and quotes': (text) => `“${text.replaceAll('-----', '—–')}”`,
      'no BEGIN or END': (text) => text.replace(/-----.*-----/g, ''),
      'its public key before it': (text) => pem(rsa.publicKey, 'spki') + text,
    }),
  )('pasted with %s reads the same', (_, mangle) => {
    expect(read(mangle(pem(key, type))).privateKey).toBe(pem(key));
  });
});

const locked = { cipher: 'aes-128-cbc', passphrase: 'made-up' };
test.each([
  ['is a public key', pem(rsa.publicKey, 'spki')],
  ['is a public key', pem(rsa.publicKey, 'pkcs1')],
  ['is encrypted', pem(ed25519, 'pkcs8', locked)],
  ['is encrypted', pem(rsa.privateKey, 'pkcs1', locked)],
  ['not a whole private key', pem(rsa.privateKey).slice(0, 900)],
  ['several keys', pem(ed25519) + pem(rsa.privateKey)],
  ['only RSA and Ed25519', pem(generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey)],
  ['at least 2048 bits', pem(generateKeyPairSync('rsa', { modulusLength: 1024 }).privateKey)],
  ['is empty', ' \n'],
  ['too long', 'A'.repeat(30_000)],
])('a key that is refused says "%s" and quotes nothing (%#)', async (cause, pasted) => {
  const refusal = await Promise.try(read, pasted).catch((error) => error);
  expect(refusal).toMatchObject({
    code: 'invalid_input',
    message: expect.stringMatching(`^privateKey: .*${cause}`),
  });
  expect(inspect(refusal)).not.toMatch(/[A-Za-z0-9+]{30}/);
});

test('the key id is trimmed, and it and the subaccount are checked', () => {
  expect(read(pem(ed25519), { keyId: ' "id-1"\r\n', subaccount: 63 })).toMatchObject({
    keyId: 'id-1',
    subaccount: 63,
  });
  for (const keyId of ['', 'a\r\nX-Header: 1', pem(ed25519)]) {
    expect(() => read(pem(ed25519), { keyId })).toThrow(/^keyId: it should be the id shown/);
  }
  for (const subaccount of [-1, 64, 0.5])
    expect(() => read(pem(ed25519), { subaccount })).toThrow(/^subaccount: /);
});

test('a URL gives the socket on the same host, and one that cannot be right is refused', () => {
  expect(hostsOf('https://localhost:8443/trade-api/v2/').socketUrl).toBe(
    'wss://localhost:8443/trade-api/ws/v2',
  );
  for (const endpoint of [
    'prod',
    'http://localhost',
    'ftp://localhost/trade-api/v2',
    'http://a:b@localhost/trade-api/v2',
  ]) {
    expect(() => hostsOf(endpoint)).toThrow(/^endpoint: /);
  }
});
