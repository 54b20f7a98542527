import { createPrivateKey, hkdfSync, type KeyObject } from 'node:crypto';

/** The PKCS#8 wrapping that turns a 32-byte seed into an Ed25519 private key. */
const ED25519_PKCS8_PREFIX = Buffer.from('302e020100300506032b657004220420', 'hex');

export interface Keys {
  /** Tells one secret key from another, and may be shown. */
  readonly id: string;
  readonly auditSigning: KeyObject;
  readonly sessions: string;
  readonly secrets: Buffer;
}

/** One key for each purpose, all from the instance's secret key. Stored data depends on these labels. */
export function deriveKeys(secretKey: string): Keys {
  const derive = (label: string): Buffer => Buffer.from(hkdfSync('sha256', secretKey, 'vigil', label, 32));
  return {
    id: derive('id/1').toString('hex').slice(0, 16),
    auditSigning: createPrivateKey({
      key: Buffer.concat([ED25519_PKCS8_PREFIX, derive('audit-signing/1')]),
      format: 'der',
      type: 'pkcs8',
    }),
    secrets: derive('secrets/1'),
    sessions: derive('sessions/1').toString('hex'),
  };
}
