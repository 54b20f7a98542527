import { constants, createPrivateKey, sign, type KeyObject } from 'node:crypto';
import { Refusal } from '#base/errors.ts';

const PEM_LENGTH_MAX = 20_000;
const RSA_BITS_MIN = 2_048;
const SUBACCOUNT_MAX = 63;
const PSS_SALT_BYTES = 32;

export interface KalshiKey {
  readonly keyId: string;
  /** PKCS#8 PEM. */
  readonly privateKey: string;
  readonly subaccount: number;
}

const invalid = (message: string): Refusal => new Refusal('invalid_input', message);

function parseDer(der: Buffer): KeyObject | undefined {
  for (const type of ['pkcs8', 'pkcs1', 'sec1'] as const) {
    try {
      return createPrivateKey({ key: der, format: 'der', type });
    } catch {
      continue;
    }
  }
  return undefined;
}

/** Only the base64 matters: pasting mangles the line breaks, and the label does not tell the key's type. */
function parsePrivateKey(pasted: string): KeyObject {
  if (pasted.length > PEM_LENGTH_MAX) throw invalid('privateKey: it is far too long to be a key.');
  const text = pasted.replace(/\\+[nrt]/g, ' ').replace(/[\s\p{Cf}]+/gu, ' ');
  if (text.trim() === '') throw invalid('privateKey: it is empty. Paste the key file that Kalshi gave you.');
  if (/BEGIN ENCRYPTED |Proc-Type: ?4,ENCRYPTED/.test(text)) {
    throw invalid('privateKey: it is encrypted. Remove its passphrase with `openssl pkey -in KEY_FILE`.');
  }
  if (text.includes('BEGIN OPENSSH ')) throw invalid('privateKey: it is an SSH key, not a Kalshi API key.');
  const blocks = [...text.matchAll(/BEGIN (?:[A-Z]+ )?PRIVATE KEY([^]*?)END (?:[A-Z]+ )?PRIVATE KEY/g)];
  if (blocks.length > 1) throw invalid('privateKey: it holds several keys. Paste only one.');
  if (blocks.length === 0 && /PUBLIC KEY|BEGIN CERTIFICATE/.test(text)) {
    throw invalid('privateKey: it is a public key. Paste the one that begins "BEGIN … PRIVATE KEY".');
  }
  const key = parseDer(Buffer.from((blocks[0]?.[1] ?? text).replace(/[^A-Za-z0-9+/]/g, ''), 'base64'));
  if (key) return key;
  throw invalid('privateKey: it is not a whole private key. Paste all of it, from BEGIN to END.');
}

/** Reads a key as people paste it. Its errors name the field and never quote it. */
export function readKalshiKey(given: {
  readonly keyId: string;
  readonly privateKey: string;
  readonly subaccount?: number | undefined;
}): KalshiKey {
  const keyId = /^[\s\p{Cf}"'`“”‘’]*(\w[\w.-]{0,127})[\s\p{Cf}"'`“”‘’]*$/u.exec(given.keyId)?.[1];
  if (!keyId) throw invalid('keyId: it should be the id shown beside the key at Kalshi, which is a UUID.');
  const { subaccount = 0 } = given;
  if (!Number.isInteger(subaccount) || subaccount < 0 || subaccount > SUBACCOUNT_MAX) {
    throw invalid(
      `subaccount: it should be a whole number from 0 (the primary account) to ${SUBACCOUNT_MAX}.`,
    );
  }
  const key = parsePrivateKey(given.privateKey);
  const type = key.asymmetricKeyType;
  if (type !== 'rsa' && type !== 'ed25519') {
    throw invalid(`privateKey: its type is ${type}, but Kalshi takes only RSA and Ed25519 keys.`);
  }
  if (type === 'rsa' && (key.asymmetricKeyDetails?.modulusLength ?? 0) < RSA_BITS_MIN) {
    throw invalid(`privateKey: an RSA key needs at least ${RSA_BITS_MIN} bits.`);
  }
  return { keyId, privateKey: key.export({ type: 'pkcs8', format: 'pem' }).toString(), subaccount };
}

export type Signer = (atMs: number, method: string, url: string) => Record<string, string>;

/** Kalshi signs the time, the method and the path, but neither the query nor the body. */
export function signerOf({ keyId, privateKey }: KalshiKey): Signer {
  const key = parsePrivateKey(privateKey);
  return (atMs, method, url) => {
    const { pathname } = new URL(url);
    const text = Buffer.from(`${atMs}${method}${pathname.slice(pathname.indexOf('/trade-api/'))}`);
    const signature =
      key.asymmetricKeyType === 'ed25519'
        ? sign(null, text, key)
        : sign('sha256', text, { key, padding: constants.RSA_PKCS1_PSS_PADDING, saltLength: PSS_SALT_BYTES });
    return {
      'KALSHI-ACCESS-KEY': keyId,
      'KALSHI-ACCESS-TIMESTAMP': String(atMs),
      'KALSHI-ACCESS-SIGNATURE': signature.toString('base64'),
    };
  };
}
