import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { codeOf, Refusal } from '../errors.ts';
import { addressIn } from '../guarded-fetch/addresses.ts';
import { allowedAddresses, type GuardedRequest } from '../guarded-fetch/index.ts';

/** A repository that git may read, and the settings that keep it from going anywhere else. */
export interface Remote {
  readonly url: string;
  readonly config: Readonly<Record<string, string>>;
}

/** `ownNetwork` also allows plain http, and folders of this machine. */
export type Reach = Pick<GuardedRequest, 'ownNetwork' | 'resolve'>;

const only = (protocol: string): Record<string, string> => ({
  'protocol.allow': 'never',
  [`protocol.${protocol}.allow`]: 'always',
});

function folderIn(given: string, url: URL | null): string | undefined {
  if (url?.protocol === 'file:' && url.host === '' && !/%2f/i.test(url.pathname)) return fileURLToPath(url);
  return path.isAbsolute(given) ? given : undefined;
}

/** Checks a git URL that someone else chose. */
export async function reachRemote(given: string, reach: Reach): Promise<Remote> {
  const url = URL.parse(given);
  const folder = folderIn(given, url);
  if (folder !== undefined) {
    if (reach.ownNetwork) return { url: folder, config: only('file') };
    throw new Refusal('forbidden', "Only the instance's operator may name a folder of this machine.");
  }
  if (url?.protocol !== 'https:' && !(url?.protocol === 'http:' && reach.ownNetwork)) {
    throw new Refusal('invalid_input', 'A git URL must begin with https://. Vigil holds no SSH key.');
  }

  const addresses = await allowedAddresses(url, reach).catch((error: unknown) => {
    if (codeOf(error) === undefined || error instanceof Refusal) throw error;
    throw new Refusal('invalid_input', `The host ${url.host} was not found.`, { cause: error });
  });
  const port = url.port || (url.protocol === 'https:' ? 443 : 80);
  const pinned = addresses.map(({ address, family }) => (family === 6 ? `[${address}]` : address));
  return {
    url: url.origin + url.pathname,
    config: {
      ...only(url.protocol.slice(0, -1)),
      'http.followRedirects': 'false',
      ...(addressIn(url) === undefined && {
        'http.curloptResolve': `${url.hostname}:${port}:${pinned.join()}`,
      }),
    },
  };
}
