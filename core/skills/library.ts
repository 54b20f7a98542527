import { sql } from 'kysely';
import { sha256Hex } from '#base/crypto/hash.ts';
import { Refusal } from '#base/errors.ts';
import { newId } from '#base/ids.ts';
import type { Change } from '../actions/change.ts';
import { notFound, type InCompany } from '../actions/lookup.ts';
import { ACTIVE_MAX, type Skill, type SkillFile, type SkillPackage } from './skill.ts';

export const holders = sql<string[]>`array(
  select agent_id::text from agent_skills join agents on agents.id = agent_id
  where agent_skills.company_id = skills.company_id and agent_skills.name = skills.name and agents.status != 'fired'
  order by agent_id
)`.as('agentIds');

export function readSkill({ db, companyId }: InCompany, id: string): Promise<Skill> {
  return db
    .selectFrom('skills')
    .selectAll()
    .select(holders)
    .where((row) => row.and({ companyId, id }))
    .executeTakeFirstOrThrow(notFound('skill'));
}

export function activeVersion(
  { db, companyId }: InCompany,
  name: string,
): Promise<{ id: string } | undefined> {
  return db
    .selectFrom('skills')
    .select('id')
    .where((row) => row.and({ companyId, name, status: 'active' }))
    .executeTakeFirst();
}

export function filesOf({ db }: InCompany, skillId: string): Promise<SkillFile[]> {
  return db
    .selectFrom('skillFiles')
    .select(['path', 'content', 'executable'])
    .where('skillId', '=', skillId)
    .orderBy('path')
    .execute();
}

export interface HeldSkill extends Pick<SkillPackage, 'name' | 'description' | 'instructions'> {
  readonly id: string;
}

export function skillsOf({ db, companyId }: InCompany, agentId: string): Promise<HeldSkill[]> {
  return db
    .selectFrom('skills')
    .select(['id', 'name', 'description', 'instructions'])
    .where((row) => row.and({ companyId, status: 'active' }))
    .where('name', 'in', db.selectFrom('agentSkills').select('name').where('agentId', '=', agentId))
    .orderBy('name')
    .execute();
}

/** Stores a version that no agent gets until it is activated. The digest ties the audit trail to its files. */
export async function storeSkill(
  { db, companyId }: Change,
  { files, source, ...skill }: SkillPackage,
): Promise<{ id: string; digest: string }> {
  const id = newId();
  await db
    .insertInto('skills')
    .values({ ...skill, id, companyId, source: source && JSON.stringify(source), status: 'proposed' })
    .execute();
  await db
    .insertInto('skillFiles')
    .values(files.map((file) => ({ ...file, skillId: id })))
    .execute();
  const listing = files.map(({ path, content, executable }) => [
    path,
    executable,
    content.toString('base64'),
  ]);
  return { id, digest: sha256Hex(JSON.stringify(listing)) };
}

/** Makes it the version that agents get. The caller holds the company's lock. */
export async function activateSkill(change: Change, id: string, cause?: string): Promise<void> {
  const { db, companyId } = change;
  const { name, source } = await readSkill(change, id);
  await db
    .updateTable('skills')
    .set({ status: 'retired' })
    .where((row) => row.and({ companyId, name, status: 'active' }))
    .execute();
  const others = await db
    .selectFrom('skills')
    .select('id')
    .where((row) => row.and({ companyId, status: 'active' }))
    .execute();
  if (others.length >= ACTIVE_MAX)
    throw new Refusal('conflict', `A company has at most ${ACTIVE_MAX} skills. Remove one first.`);
  await db.updateTable('skills').set({ status: 'active' }).where('id', '=', id).execute();
  change.record('skills.activate', { subject: `skill:${id}`, data: { name, source }, cause });
}

export async function giveSkills(
  change: Change,
  agentIds: readonly string[],
  names: readonly string[],
): Promise<void> {
  const { db, companyId } = change;
  const rows = agentIds.flatMap((agentId) => names.map((name) => ({ companyId, agentId, name })));
  if (rows.length === 0) return;
  await db
    .insertInto('agentSkills')
    .values(rows)
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  change.touch('skill');
}

export async function copySkills(change: Change, fromId: string, toId: string): Promise<void> {
  const names = (await skillsOf(change, fromId)).map(({ name }) => name);
  await giveSkills(change, [toId], names);
}
