import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';

/** The first byte of what is stored. Version 1 is AES-256-GCM: nonce, tag, then ciphertext. */
const FORMAT_VERSION = 1;
const NONCE_END = 13;
const TAG_END = 29;

/** `place` says where it is kept, so that a copy put anywhere else does not open. */
export function encrypt(key: Buffer, place: string, text: string): Buffer {
  const nonce = randomBytes(NONCE_END - 1);
  const cipher = createCipheriv('aes-256-gcm', key, nonce).setAAD(Buffer.from(place));
  const ciphertext = Buffer.concat([cipher.update(text, 'utf8'), cipher.final()]);
  return Buffer.concat([Buffer.of(FORMAT_VERSION), nonce, cipher.getAuthTag(), ciphertext]);
}

/** Undefined when the key or the place is another, or the bytes were changed. */
export function decrypt(key: Buffer, place: string, stored: Buffer): string | undefined {
  if (stored[0] !== FORMAT_VERSION || stored.length < TAG_END) return undefined;
  const decipher = createDecipheriv('aes-256-gcm', key, stored.subarray(1, NONCE_END));
  decipher.setAAD(Buffer.from(place)).setAuthTag(stored.subarray(NONCE_END, TAG_END));
  try {
    return Buffer.concat([decipher.update(stored.subarray(TAG_END)), decipher.final()]).toString('utf8');
  } catch {
    return undefined;
  }
}
