import type { NullableJson } from '#base/database/database.ts';
import type { CompanyRow } from '../schema/tables.ts';
import type { Skill, SkillFile, SkillSource } from './skill.ts';

declare module '#base/database/database.ts' {
  interface Tables {
    skills: CompanyRow &
      Pick<Skill, 'name' | 'description' | 'status'> & {
        instructions: string;
        source: NullableJson<SkillSource>;
      };
    skillFiles: SkillFile & { skillId: string };
    agentSkills: { companyId: string; agentId: string; name: string };
  }
}
