import { lstatSync, readlinkSync } from 'node:fs';
import path from 'node:path';

const LINKS_MAX = 40;

export interface TracedPath {
  readonly realPath: string;
  readonly kind: 'file' | 'folder' | 'other';
  /** Every symbolic link on the way there. */
  readonly links: readonly { at: string; target: string }[];
}

/** Follows an absolute path as the kernel would. Undefined when it leads nowhere. */
export function tracePath(given: string): TracedPath | undefined {
  const links = [];
  const names = given.split('/');
  let realPath = '/';
  let kind: TracedPath['kind'] = 'folder';
  try {
    for (let name = names.shift(); name !== undefined; name = names.shift()) {
      const next = path.join(realPath, name);
      const entry = lstatSync(next, { throwIfNoEntry: false });
      if (!entry || links.length > LINKS_MAX) return undefined;
      if (entry.isSymbolicLink()) {
        const target = readlinkSync(next);
        links.push({ at: next, target });
        names.unshift(...target.split('/'));
        if (path.isAbsolute(target)) realPath = '/';
      } else {
        realPath = next;
        kind = entry.isDirectory() ? 'folder' : entry.isFile() ? 'file' : 'other';
      }
    }
  } catch {
    return undefined;
  }
  return { realPath, kind, links };
}

export function isWithin(file: string, folders: readonly string[]): boolean {
  return folders.some((folder) => file === folder || file.startsWith(folder === '/' ? '/' : `${folder}/`));
}
