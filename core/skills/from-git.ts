import path from 'node:path';
import { Refusal } from '#base/errors.ts';
import { readAddress } from '#base/git/address.ts';
import { withSnapshot, type Snapshot } from '#base/git/snapshot.ts';
import type { Caller } from '../actions/actor.ts';
import { invalidField } from '../actions/validate.ts';
import { checkSize, readPackage } from './package.ts';
import { SKILL_FILE, type SkillFile, type SkillPackage } from './skill.ts';

const FOLDERS_SHOWN_MAX = 20;
/** An agent that chose the host could send out whatever it knows in the address. */
const HOSTS_FOR_AGENTS = ['github.com', 'gitlab.com', 'codeberg.org', 'bitbucket.org'];

const prefixOf = (folder: string): string => (folder === '' ? '' : `${folder}/`);
const folderOf = (file: string): string => path.posix.dirname(file).replace(/^\.$/, '');

/** The folder that was named, or else the only skill below it. */
function findFolder({ entries, path: inAddress }: Snapshot, given: string | undefined): string {
  const place = (given ?? inAddress).replace(/^\.?\/+|\/+$/g, '');
  const named = path.posix.basename(place) === SKILL_FILE ? folderOf(place) : place;
  const found = entries
    .filter(
      (entry) => entry.path.startsWith(prefixOf(named)) && path.posix.basename(entry.path) === SKILL_FILE,
    )
    .map((entry) => folderOf(entry.path));
  if (found.includes(named)) return named;
  if (found.length === 1) return found[0]!;
  const where = named === '' ? 'the repository' : JSON.stringify(named);
  if (found.length === 0) throw invalidField('url', `there is no ${SKILL_FILE} in ${where}`);
  const shown = found.slice(0, FOLDERS_SHOWN_MAX).map((folder) => folder.slice(0, 100));
  throw invalidField(
    'folder',
    `${where} holds ${found.length} skills. Name one, such as ${shown.join(', ')}`,
  );
}

async function readSnapshot(snapshot: Snapshot, given: string | undefined): Promise<SkillPackage> {
  const folder = findFolder(snapshot, given);
  const entries = snapshot.entries.filter((entry) => entry.path.startsWith(prefixOf(folder)));
  checkSize(entries);
  const files: SkillFile[] = [];
  for (const { path: name, kind, read } of entries) {
    if (kind === 'link' || kind === 'submodule')
      throw invalidField(JSON.stringify(name.slice(0, 200)), `is a ${kind}, and a skill holds only files`);
    const within = name.slice(prefixOf(folder).length);
    files.push({ path: within, content: await read(), executable: kind === 'executable' });
  }
  return readPackage(files, { url: snapshot.repository, commit: snapshot.commit, folder });
}

export function fetchSkill(caller: Caller, url: string, folder: string | undefined): Promise<SkillPackage> {
  if (
    caller.kind === 'agent' &&
    !HOSTS_FOR_AGENTS.includes(URL.parse(readAddress(url).repository)?.host ?? '')
  ) {
    throw new Refusal(
      'forbidden',
      `url: an agent may name only a repository at ${HOSTS_FOR_AGENTS.join(', ')}`,
    );
  }
  const ownNetwork = caller.kind === 'person' && caller.operator;
  return withSnapshot(url, { ownNetwork }, (snapshot) => readSnapshot(snapshot, folder));
}
