import { readdir, readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { decodeText, isObject, parseJson, parseYaml } from '#base/documents.ts';
import { Refusal } from '#base/errors.ts';
import type { TreeEntry } from '#base/git/snapshot.ts';
import { packageRoot } from '#base/package-root.ts';

export const TEMPLATE_BYTES_MAX = 10_000_000;
export const FILES_MAX = 5_000;
const TEMPLATE_FILE = /^template\.(json|ya?ml)$/i;
const GIT_URL = /^(git\+|git@|(https?|ssh|file):\/\/)|^[a-z0-9-]+(\.[a-z0-9-]+)+\/[^/]+\/./i;
const bundledFolder = path.join(packageRoot, 'templates');

export type TemplateDocument = Record<string, unknown>;

export interface LoadedTemplate {
  readonly template: TemplateDocument;
  /** What a package in another format had, and the template has not. */
  readonly warnings: readonly string[];
}

const tooLarge = (name: string): Refusal =>
  new Refusal('too_large', `${name} is larger than a template may be: ${TEMPLATE_BYTES_MAX / 1e6} MB.`);

async function readOneFile(file: Pick<TreeEntry, 'path' | 'bytes' | 'read'>): Promise<LoadedTemplate> {
  if (file.bytes > TEMPLATE_BYTES_MAX) throw tooLarge(file.path);
  const text = decodeText(await file.read());
  const isJson = !/\.ya?ml$/i.test(file.path) && (/\.jsonc?$/i.test(file.path) || /^\s*[{[/]/.test(text));
  const template = await (isJson ? parseJson : parseYaml)(file.path, text);
  if (isObject(template)) return { template, warnings: [] };
  throw new Refusal('invalid_input', `${file.path} is not a template: it must hold one object.`);
}

/** A folder's files, by their paths within it: a template, or a Paperclip package. `place` may name a file or a folder among them. */
export async function readFiles(
  name: string,
  all: readonly TreeEntry[],
  place = '',
): Promise<LoadedTemplate> {
  const named = all.find((entry) => entry.path === place);
  if (named && path.posix.basename(place) !== 'COMPANY.md') return readOneFile(named);
  const prefix = named ? place.slice(0, -'COMPANY.md'.length) : place && `${place}/`;
  const files = all
    .filter((entry) => entry.path.startsWith(prefix))
    .map((entry) => ({ ...entry, path: entry.path.slice(prefix.length) }));
  const own = files.find((entry) => TEMPLATE_FILE.test(entry.path));
  if (own) return readOneFile(own);
  if (!files.some((entry) => entry.path === 'COMPANY.md'))
    throw new Refusal('not_found', `${name} has no template.json, template.yaml or COMPANY.md.`);
  if (files.length > FILES_MAX) throw new Refusal('too_large', `${name} has more than ${FILES_MAX} files.`);
  if (files.reduce((sum, { bytes }) => sum + bytes, 0) > TEMPLATE_BYTES_MAX) throw tooLarge(name);
  return (await import('./paperclip/convert.ts')).convertPackage(files);
}

/** Links are listed and not followed, so a package cannot bring in the machine's own files. */
async function entriesUnder(
  root: string,
  isWhole: boolean,
  within = '',
  found: TreeEntry[] = [],
): Promise<TreeEntry[]> {
  for (const entry of await readdir(path.join(root, within), { withFileTypes: true })) {
    const name = path.posix.join(within, entry.name);
    const file = path.join(root, name);
    if (found.length > FILES_MAX || ['.git', 'node_modules'].includes(entry.name)) continue;
    if (entry.isDirectory()) {
      if (isWhole) await entriesUnder(root, isWhole, name, found);
    } else if (entry.isFile() || TEMPLATE_FILE.test(name)) {
      const { size, mode } = await stat(file);
      found.push({
        path: name,
        kind: mode & 0o100 ? 'executable' : 'file',
        bytes: size,
        read: () => readFile(file),
      });
    } else found.push({ path: name, kind: 'link', bytes: 0, read: () => Promise.resolve(Buffer.alloc(0)) });
  }
  return found;
}

async function readPath(given: string): Promise<LoadedTemplate | undefined> {
  const found = await stat(given).catch(() => undefined);
  if (found?.isFile() && path.basename(given) !== 'COMPANY.md')
    return readOneFile({ path: given, bytes: found.size, read: () => readFile(given) });
  if (!found?.isFile() && !found?.isDirectory()) return undefined;
  const folder = found.isFile() ? path.dirname(given) : given;
  return readFiles(folder, await entriesUnder(folder, (await readdir(folder)).includes('COMPANY.md')));
}

export async function bundledNames(): Promise<string[]> {
  return (await readdir(bundledFolder)).map((name) => path.basename(name, '.json')).toSorted();
}

export async function loadBundled(name: string): Promise<TemplateDocument> {
  return JSON.parse(await readFile(path.join(bundledFolder, `${name}.json`), 'utf8')) as TemplateDocument;
}

/** Only for the operator, since it reads any file of this machine. What is in it is checked on import. */
export async function loadTemplate(source: string): Promise<LoadedTemplate> {
  const bundled = await bundledNames();
  if (bundled.includes(source)) return { template: await loadBundled(source), warnings: [] };
  const local = await readPath(source);
  if (local) return local;
  if (!GIT_URL.test(source))
    throw new Refusal(
      'not_found',
      `${source} is not a file, a folder, a git URL or a bundled template (${bundled.join(', ')}).`,
    );
  const { withSnapshot } = await import('#base/git/snapshot.ts');
  return withSnapshot(source, { ownNetwork: true }, ({ entries, path: place }) =>
    readFiles('The repository', entries, place),
  );
}
