import { z } from 'zod';
import { sha256Hex } from '#base/crypto/hash.ts';
import { defineHandoff, type Context } from '../actions/action.ts';
import type { PersonActor } from '../actions/actor.ts';
import { makeChange, type Change } from '../actions/change.ts';
import { id, name } from '../actions/fields.ts';
import { INSTANCE_CHAIN } from '../audit/chain.ts';
import { createFromTemplate, reachOf } from './found.ts';
import { AGENTS, askToRelease } from './holds.ts';
import { fillInputs, inputValue } from './inputs.ts';
import { TEMPLATE_BYTES_MAX } from './sources.ts';
import { readTemplate, type Hold, type Template } from './template.ts';

/** Room for files in base64. */
export const TEMPLATE_BODY_BYTES_MAX = 1.5 * TEMPLATE_BYTES_MAX;

export const importSchema = z.strictObject({
  template: z.record(z.string(), z.unknown()),
  inputs: z.record(z.string(), inputValue).default({}).describe('Answers to its `inputs`, by name.'),
  name: name.optional().describe("In place of the template's own."),
  paused: z.boolean().default(false).describe('Pauses every agent.'),
  approve: z
    .boolean()
    .default(false)
    .describe('Turns its commands, code and addresses on at once. Otherwise each waits in the inbox.'),
});

interface Imported {
  readonly companyId: string;
  readonly template: Template;
  readonly facts: string[];
  readonly holds: Hold[];
  readonly warnings: string[];
}

/** Reads and checks all that it can, and gives the work that remains for one transaction. */
export async function prepareImport(
  { core }: Context<PersonActor>,
  { template: given, inputs, paused, approve, ...chosen }: z.output<typeof importSchema>,
): Promise<(onInstance: Change<PersonActor>) => Promise<Imported>> {
  const { templateSections } = core.registry;
  const document = fillInputs(given, inputs);
  const read = readTemplate(document, [...templateSections.keys()]);
  const template = { ...read, name: chosen.name ?? read.name };
  const present = [...templateSections.values()].filter(
    (section) => (document[section.name] ?? null) !== null,
  );
  const sections = await Promise.all(
    present.map(async (section) => ({ section, ...(await section.prepare(document[section.name])) })),
  );

  return async (onInstance) => {
    const { change, warnings, reaching } = await createFromTemplate(onInstance, template, {
      paused,
      isApproved: approve,
    });
    const data = { name: template.name, templateHash: sha256Hex(JSON.stringify(given)), paused, approve };
    onInstance.record('companies.import', { subject: `company:${change.companyId}`, data });
    const holds: Hold[] = [];
    for (const { id: agentId, name: agentName, runtime } of reaching) {
      const hold = {
        summary: `Let ${agentName} run as its template says`,
        shown: `It ${reachOf(runtime)}${template.skills.length > 0 ? '\nIt can run the files of its skills, so read those too.' : ''}`,
        held: runtime,
      };
      holds.push(hold);
      if (!approve) await askToRelease(change, AGENTS, hold, agentId);
    }
    for (const { section, ...prepared } of sections) {
      await prepared.apply(change);
      warnings.push(...prepared.warnings);
      for (const hold of prepared.holds) {
        holds.push(hold);
        await (approve ? section.release!(change, hold.held) : askToRelease(change, section.name, hold));
        if (!approve) warnings.push(`This stays off until you approve it in the inbox: ${hold.summary}.`);
      }
    }
    return {
      companyId: change.companyId,
      template,
      facts: sections.flatMap(({ facts }) => facts),
      holds,
      warnings,
    };
  };
}

export const importTemplate = defineHandoff({
  name: 'companies.import',
  summary: 'Create a company from a template: all of it, or nothing',
  route: 'POST /imports',
  creates: true,
  bodyBytesMax: TEMPLATE_BODY_BYTES_MAX,
  access: 'operator',
  input: importSchema,
  output: z.object({ companyId: id, warnings: z.array(z.string()) }),
  handler: async (context, input) =>
    makeChange(context.core, INSTANCE_CHAIN, context.actor, await prepareImport(context, input)),
});
