import { lstatSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { sql } from 'kysely';
import type { InCompany } from '../actions/lookup.ts';
import type { BriefingSection } from '../briefing/section.ts';
import { filesOf, skillsOf } from './library.ts';

/** A longer skill is read when it is needed, since all that a briefing holds is paid for in every call. */
const ONE_INLINE_LENGTH_MAX = 2_500;
const INLINE_LENGTH_MAX = 6_000;

/** The agent may have left a link on the way, which would lead our writes out of its home. */
async function clearTheWay(home: string, folder: string): Promise<void> {
  let reached = home;
  for (const step of folder.split('/')) {
    reached = path.join(reached, step);
    const found = lstatSync(reached, { throwIfNoEntry: false });
    if (!found) return;
    if (!found.isDirectory()) break;
  }
  await rm(reached, { recursive: true, force: true });
}

/** Makes `folder`, a path within `home`, hold an agent's skills and nothing else. Gives how many there are. */
export async function writeSkills(
  inCompany: InCompany,
  agentId: string,
  home: string,
  folder: string,
): Promise<number> {
  const [skills] = await Promise.all([skillsOf(inCompany, agentId), clearTheWay(home, folder)]);
  for (const { id, name } of skills) {
    for (const file of await filesOf(inCompany, id)) {
      const target = path.join(home, folder, name, file.path);
      await mkdir(path.dirname(target), { recursive: true, mode: 0o700 });
      await writeFile(target, file.content, { flag: 'wx', mode: file.executable ? 0o700 : 0o600 });
    }
  }
  return skills.length;
}

/** A person approved each skill, so it is instruction and not quoted data. */
export const skillsSection: BriefingSection = {
  name: 'skills',
  title: 'Your skills',
  onlyIf: sql`exists (select from agent_skills where agent_id = me.id)`,
  stable: true,
  lengthMax: 12_000,
  async read(context) {
    const skills = await skillsOf(context, context.actor.id);
    let room = INLINE_LENGTH_MAX;
    return skills.map(({ id, name, description, instructions }) => {
      const fits = instructions.length <= Math.min(room, ONE_INLINE_LENGTH_MAX);
      if (fits) room -= instructions.length;
      const rest = fits ? instructions : 'Read it before you use it. A person has approved what it says.';
      return { text: `${name} (skills_readFile with the id ${id} gives its files): ${description}\n${rest}` };
    });
  },
};
