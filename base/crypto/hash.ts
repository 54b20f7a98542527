import { hash, randomBytes } from 'node:crypto';

export const sha256Hex = (text: string): string => hash('sha256', text, 'hex');

/** 256 random bits. Only a token's hash is ever stored, and with this much entropy a fast hash is enough. */
export const newToken = (prefix: string): string => `${prefix}${randomBytes(32).toString('base64url')}`;
