import type { RawBuilder } from 'kysely';
import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import type { Change } from '../actions/change.ts';
import { requiredText, text } from '../actions/fields.ts';
import { validate } from '../actions/validate.ts';
import { newAgentSchema } from '../agents/agent.ts';
import { newCompanySchema } from '../companies/company.ts';
import { newGoalSchema } from '../goals/goal.ts';
import { templateSkillsSchema } from '../skills/in-templates.ts';
import { ACTIVE_MAX, skillName } from '../skills/skill.ts';

const TEMPLATE_VERSION = 1;

/** A top-level part of a template that a distribution owns. */
export interface TemplateSection {
  readonly name: string;
  /** For a section that brings pages of its own: true of a row of `companies` that has it. */
  readonly isPresent?: RawBuilder<boolean>;
  /** Checks the section, reading whatever it needs from outside before any transaction opens. */
  prepare(section: unknown): Promise<{ warnings: string[]; apply: (change: Change) => Promise<void> }>;
}

/** Names a goal or an agent within the file, since ids are only made on import. */
const key = requiredText(100);

const templateSchema = newCompanySchema.extend({
  format: z.literal('vigil-template'),
  version: z.literal(TEMPLATE_VERSION),
  description: text(2_000).default(''),
  goals: z
    .array(newGoalSchema.omit({ parentId: true }).extend({ key, parent: key.optional() }))
    .max(200)
    .default([]),
  agents: z
    .array(
      newAgentSchema.omit({ goalId: true }).extend({
        key,
        reportsTo: key.optional(),
        goal: key.optional(),
        skills: z.array(skillName).max(ACTIVE_MAX).default([]),
      }),
    )
    .max(200)
    .default([]),
  skills: templateSkillsSchema.default([]),
});

export type Template = z.output<typeof templateSchema>;

/** The part of a record that a schema names. */
export function fieldsOf<Schema extends z.ZodObject>(
  schema: Schema,
  record: z.output<Schema>,
): z.output<Schema> {
  return Object.fromEntries(
    Object.keys(schema.shape).map((field) => [field, record[field]]),
  ) as z.output<Schema>;
}

/** Reads all but the named sections, which their owners read. */
export function readTemplate(given: Record<string, unknown>, sectionNames: readonly string[]): Template {
  if (given.format !== 'vigil-template') {
    throw new Refusal('invalid_input', 'This is not a Vigil template: it lacks "format": "vigil-template".');
  }
  if (typeof given.version === 'number' && given.version > TEMPLATE_VERSION) {
    throw new Refusal(
      'invalid_input',
      `The template is of version ${given.version}. Upgrade Vigil to import it.`,
    );
  }
  const own = Object.entries(given).filter(([name]) => !sectionNames.includes(name));
  return validate(templateSchema, Object.fromEntries(own));
}
