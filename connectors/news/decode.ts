import { Refusal } from '#base/errors.ts';

const encodingByMark = { efbbbf: 'utf-8', fffe: 'utf-16le', feff: 'utf-16be' };

/** As RFC 7303 ranks them: a byte order mark, the HTTP header, the XML declaration, and otherwise UTF-8. */
export function decodeFeed(bytes: Buffer, contentType = ''): string {
  const start = bytes.toString('hex', 0, 3);
  const encoding =
    Object.entries(encodingByMark).find(([mark]) => start.startsWith(mark))?.[1] ??
    /;\s*charset="?([\w.:-]{1,40})/i.exec(contentType)?.[1] ??
    /^\s*<\?xml[^>]*\sencoding\s*=\s*["']([\w.:-]{1,40})/.exec(bytes.toString('latin1', 0, 200))?.[1] ??
    'utf-8';
  try {
    return new TextDecoder(encoding).decode(bytes);
  } catch (error) {
    throw new Refusal('invalid_input', `The feed is in an unknown encoding, "${encoding}".`, {
      cause: error,
    });
  }
}
