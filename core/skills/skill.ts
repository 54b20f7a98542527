import { z } from 'zod';
import { id, text, time } from '../actions/fields.ts';

export const SKILL_FILE = 'SKILL.md';
export const ACTIVE_MAX = 100;
export const FILES_MAX = 100;
export const BYTES_MAX = 2_000_000;

export const skillName = z
  .string()
  .max(64, 'must be at most 64 characters')
  .regex(
    /^[a-z0-9]+(-[a-z0-9]+)*$/,
    'must be lower-case letters, digits and single hyphens, such as "base-rates"',
  );

export const skillSourceSchema = z
  .strictObject({
    url: text(2_000),
    commit: z.string().regex(/^[0-9a-f]{40,64}$/, "must be a commit's full id"),
    folder: text(500),
  })
  .meta({ id: 'SkillSource' });

export type SkillSource = z.output<typeof skillSourceSchema>;

export const skillSchema = z
  .object({
    id: id.describe('Of this version.'),
    name: z.string(),
    description: z.string(),
    source: skillSourceSchema.nullable().describe('Null for one that was written in place.'),
    status: z.enum(['proposed', 'active', 'retired']),
    agentIds: z.array(id).describe('The agents that have a skill of this name.'),
    createdAt: time,
  })
  .meta({ id: 'Skill' });

export type Skill = z.output<typeof skillSchema>;

export interface SkillFile {
  readonly path: string;
  readonly content: Buffer;
  readonly executable: boolean;
}

/** A checked folder in the Agent Skills format. */
export interface SkillPackage {
  readonly name: string;
  readonly description: string;
  /** Its SKILL.md, after the front matter. */
  readonly instructions: string;
  readonly files: readonly SkillFile[];
  readonly source: SkillSource | null;
}
