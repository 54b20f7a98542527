import type { IncomingMessage } from 'node:http';
import { promisify } from 'node:util';
import zlib from 'node:zlib';
import { codeOf, Refusal } from '../errors.ts';

export const ACCEPTED_ENCODINGS = 'gzip, br';

const unzip = promisify(zlib.unzip);
const unpackers = new Map([
  ['gzip', unzip],
  ['x-gzip', unzip],
  ['deflate', unzip],
  ['br', promisify(zlib.brotliDecompress)],
]);

/** The limit holds for the bytes as sent, and again once they are unpacked. */
export async function readBody(response: IncomingMessage, bytesMax: number): Promise<Buffer> {
  const tooLarge = new Refusal('too_large', `The reply is larger than ${bytesMax / 1e6} MB.`);
  if (Number(response.headers['content-length']) > bytesMax) throw tooLarge;
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > bytesMax) throw tooLarge;
    chunks.push(chunk);
  }

  const sent = Buffer.concat(chunks);
  // Servers also put such things as "UTF-8" and "none" in this header.
  const unpack = unpackers.get(response.headers['content-encoding']?.toLowerCase() ?? '');
  if (!unpack || bytes === 0) return sent;
  return unpack(sent, { maxOutputLength: bytesMax }).catch((error: unknown) => {
    throw codeOf(error) === 'ERR_BUFFER_TOO_LARGE'
      ? tooLarge
      : new Refusal('unavailable', 'The reply is compressed, and cannot be unpacked.', { cause: error });
  });
}
