import { isAscii, isUtf8 } from 'node:buffer';
import { Refusal } from '#base/errors.ts';

const encodingByMark = { efbbbf: 'utf-8', fffe: 'utf-16le', feff: 'utf-16be' };

function encodingNamed(label: string | undefined): string | undefined {
  try {
    return label && new TextDecoder(label).encoding;
  } catch {
    return undefined;
  }
}

function couldBe(encoding: string, bytes: Buffer): boolean {
  if (encoding === 'utf-8') return isUtf8(bytes);
  return !encoding.startsWith('utf-16') || bytes.subarray(0, 2).includes(0);
}

/**
 * As RFC 7303 ranks them: a byte order mark, the HTTP header, the XML declaration, and otherwise UTF-8. Servers
 * send their default whatever the file holds, so a label that the bytes contradict is passed over.
 */
function encodingOf(bytes: Buffer, contentType: string): string {
  const start = bytes.toString('hex', 0, 3);
  const marked = Object.entries(encodingByMark).find(([mark]) => start.startsWith(mark))?.[1];
  if (marked) return marked;
  // Text in another encoding is next to never valid UTF-8 by chance.
  if (!isAscii(bytes) && isUtf8(bytes)) return 'utf-8';

  const sent = /;\s*charset="?([\w.:-]{1,40})/i.exec(contentType)?.[1];
  const head = bytes.toString('latin1', 0, 200);
  const declared = /^\s*<\?xml[^>]*\sencoding\s*=\s*["']([\w.:-]{1,40})/.exec(head)?.[1];
  const known = [sent, declared].flatMap((label) => encodingNamed(label) ?? []);
  if (declared && known.length === 0)
    throw new Refusal('invalid_input', `The feed is in an unknown encoding, "${declared}".`);
  return known.find((encoding) => couldBe(encoding, bytes)) ?? 'utf-8';
}

export function decodeFeed(bytes: Buffer, contentType = ''): string {
  return new TextDecoder(encodingOf(bytes, contentType)).decode(bytes);
}
