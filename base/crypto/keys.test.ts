import { createHmac } from 'node:crypto';
import { expect, test } from 'vitest';
import { deriveKeys } from './keys.ts';

/** RFC 5869, for one block of output. */
function hkdf(secret: string, label: string): Buffer {
  const extracted = createHmac('sha256', 'vigil').update(secret).digest();
  return createHmac('sha256', extracted).update(`${label}\x01`).digest();
}

test('keys are derived under the labels that stored signatures and cookies depend on', () => {
  const { auditSigning, sessions } = deriveKeys('a made-up key');
  expect(sessions).toBe(hkdf('a made-up key', 'sessions/1').toString('hex'));
  expect(auditSigning.export({ format: 'jwk' })).toMatchObject({
    crv: 'Ed25519',
    d: hkdf('a made-up key', 'audit-signing/1').toString('base64url'),
  });
});
