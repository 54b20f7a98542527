import { z } from 'zod';
import { defineQuery } from '../actions/action.ts';
import { makeChange } from '../actions/change.ts';
import { cash } from '../actions/fields.ts';
import { INSTANCE_CHAIN } from '../audit/chain.ts';
import { skillsAsText } from '../skills/in-templates.ts';
import { importSchema, prepareImport, TEMPLATE_BODY_BYTES_MAX } from './import.ts';

const previewSchema = z
  .object({
    name: z.string(),
    description: z.string(),
    mission: z.string(),
    agents: z.array(
      z.object({ name: z.string(), role: z.string(), runtime: z.string(), monthlyBudget: cash.nullable() }),
    ),
    facts: z.array(z.string()),
    holds: z
      .array(z.object({ summary: z.string(), shown: z.string() }))
      .describe('Its commands, code and addresses.'),
    skillFiles: z.string().describe('As plain text. To import them is to approve them.'),
    warnings: z.array(z.string()),
  })
  .meta({ id: 'ImportPreview' });
type Preview = z.output<typeof previewSchema>;

export const previewImport = defineQuery({
  name: 'companies.previewImport',
  summary: 'Show what an import would make, or why it would fail. Nothing is kept',
  route: 'POST /imports/preview',
  bodyBytesMax: TEMPLATE_BODY_BYTES_MAX,
  access: 'operator',
  input: importSchema,
  output: previewSchema,
  async handler(context, input) {
    const work = await prepareImport(context, input);
    let preview: Preview | undefined;
    const undo = new Error('A preview is rolled back.');
    // It is the real import, so it cannot pass what the import would refuse.
    await makeChange(context.core, INSTANCE_CHAIN, context.actor, async (onInstance) => {
      const { template, facts, holds, warnings } = await work(onInstance);
      const { goals, skills, knowledge = [], tickets = [] } = template;
      const counts = Object.entries({
        Goals: goals,
        Skills: skills,
        'Knowledge files': knowledge,
        Tickets: tickets,
      })
        .filter(([, items]) => items.length > 0)
        .map(([label, items]) => `${label}: ${items.length}.`);
      const agents = template.agents.map((agent) => ({ ...agent, runtime: agent.runtime.kind }));
      preview = {
        ...template,
        skillFiles: skillsAsText(skills),
        agents,
        facts: [counts.join(' '), ...facts].filter(Boolean),
        holds,
        warnings,
      };
      throw undo;
    }).catch((error: unknown) => {
      if (error !== undo) throw error;
    });
    return preview!;
  },
});
