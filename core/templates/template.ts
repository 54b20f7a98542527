import type { RawBuilder } from 'kysely';
import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import type { Change } from '../actions/change.ts';
import { longText, requiredText, text } from '../actions/fields.ts';
import type { InCompany } from '../actions/lookup.ts';
import { newAgentSchema } from '../agents/agent.ts';
import { newCompanySchema } from '../companies/company.ts';
import { newGoalSchema } from '../goals/goal.ts';
import { templateSkillsSchema } from '../skills/in-templates.ts';
import { ACTIVE_MAX, skillName } from '../skills/skill.ts';
import { inputsSchema } from './inputs.ts';
import { readPart } from './read-part.ts';

const TEMPLATE_VERSION = 1;

/** Something from outside that stays off until the operator has read it: a command, code or an address. */
export interface Hold {
  readonly summary: string;
  /** All that there is to read, as plain text. */
  readonly shown: string;
  /** What its section needs to turn it on, as JSON. */
  readonly held: unknown;
}

export interface PreparedSection {
  /** For the preview. */
  readonly facts: readonly string[];
  readonly warnings: readonly string[];
  readonly holds: readonly Hold[];
  readonly apply: (change: Change) => Promise<void>;
}

/** A top-level part of a template that a distribution owns. */
export interface TemplateSection {
  readonly name: string;
  readonly schema: z.ZodType;
  /** For a section that brings pages of its own: true of a row of `companies` that has it. */
  readonly isPresent?: RawBuilder<boolean>;
  /** Checks the section, reading whatever it needs from outside before any transaction opens. */
  prepare(section: unknown): Promise<PreparedSection>;
  release?(change: Change, held: unknown): Promise<void>;
  /** With what is still `held`, so that an import exports as it came. Undefined when there is nothing to say. */
  export(company: InCompany, held: readonly unknown[]): Promise<object | undefined>;
}

/** Names a goal or an agent within the file, since ids are only made on import. */
const key = requiredText(100);

const ticketSchema = z.strictObject({
  key: key.optional(),
  title: requiredText(500),
  body: longText.default(''),
  status: z.enum(['todo', 'blocked', 'done', 'cancelled']).default('todo'),
  assignee: key.optional(),
  parent: key.optional(),
  goal: key.optional(),
  needsReview: z.boolean().default(false),
  comments: z.array(requiredText(100_000)).max(200).default([]),
});

export const templateSchema = newCompanySchema.extend({
  $schema: text(500).optional(),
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
  knowledge: z
    .array(z.strictObject({ path: requiredText(200), text: text(1_000_000) }))
    .max(99)
    .optional()
    .describe('Files that every agent can read.'),
  tickets: z.array(ticketSchema).max(1_000).optional(),
  inputs: inputsSchema.optional(),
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
  return readPart(templateSchema, Object.fromEntries(own));
}

/** For editors and other tools. It cannot state every rule, so a file that fits it may still be refused. */
export function templateJsonSchema(sections: Iterable<TemplateSection>): object {
  const parts = Object.fromEntries([...sections].map(({ name, schema }) => [name, schema.optional()]));
  const whole = z.toJSONSchema(templateSchema.extend(parts), { io: 'input', unrepresentable: 'any' });
  return { ...whole, title: `A Vigil template, version ${TEMPLATE_VERSION}` };
}
