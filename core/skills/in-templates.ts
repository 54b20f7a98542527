import { isUtf8 } from 'node:buffer';
import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import type { Change } from '../actions/change.ts';
import { text } from '../actions/fields.ts';
import type { InCompany } from '../actions/lookup.ts';
import { invalidField } from '../actions/validate.ts';
import { activateSkill, filesOf, storeSkill } from './library.ts';
import { readPackage } from './package.ts';
import { ACTIVE_MAX, BYTES_MAX, skillSourceSchema, type SkillFile } from './skill.ts';

const fileSchema = z
  .strictObject({
    path: text(500),
    text: text(BYTES_MAX).optional(),
    base64: z.base64().optional(),
    executable: z.boolean().optional(),
  })
  .refine(
    (file) => (file.text === undefined) !== (file.base64 === undefined),
    'must have either text or base64',
  );

/** Each skill whole, so that an import fetches nothing. */
export const templateSkillsSchema = z
  .array(z.strictObject({ source: skillSourceSchema.optional(), files: z.array(fileSchema) }))
  .max(ACTIVE_MAX);

type TemplateSkills = z.output<typeof templateSkillsSchema>;
type WrittenFile = z.output<typeof fileSchema>;

function fileOf({ path, text: written, base64, executable = false }: WrittenFile): SkillFile {
  return {
    path,
    executable,
    content: Buffer.from(written ?? base64!, written === undefined ? 'base64' : 'utf8'),
  };
}

function writtenForm({ path, content, executable }: SkillFile): WrittenFile {
  const body =
    isUtf8(content) && !content.includes(0)
      ? { text: content.toString() }
      : { base64: content.toString('base64') };
  return { path, ...body, ...(executable && { executable }) };
}

/** Gives their names. */
export async function importSkills(change: Change, skills: TemplateSkills): Promise<string[]> {
  const names: string[] = [];
  for (const [index, { files, source = null }] of skills.entries()) {
    const skill = await readPackage(files.map(fileOf), source).catch((error: unknown) => {
      throw error instanceof Refusal ? new Refusal(error.code, `skills[${index}]: ${error.message}`) : error;
    });
    if (names.includes(skill.name))
      throw invalidField(`skills[${index}]`, `the name ${skill.name} is used twice`);
    names.push(skill.name);
    await activateSkill(change, (await storeSkill(change, skill)).id);
  }
  return names;
}

export async function exportSkills(company: InCompany): Promise<TemplateSkills> {
  const active = await company.db
    .selectFrom('skills')
    .select(['id', 'source'])
    .where((row) => row.and({ companyId: company.companyId, status: 'active' }))
    .orderBy('name')
    .execute();
  const skills: TemplateSkills = [];
  for (const { id, source } of active)
    skills.push({ source: source ?? undefined, files: (await filesOf(company, id)).map(writtenForm) });
  return skills;
}

/** Every file, for a person to read. */
export function skillsAsText(skills: TemplateSkills): string {
  const show = ({ path, text: written, executable }: WrittenFile): string =>
    `--- ${path}${executable ? ' (a program)' : ''}\n${written ?? 'It is not text.'}`;
  return skills.flatMap(({ files }) => files.map(show)).join('\n');
}
