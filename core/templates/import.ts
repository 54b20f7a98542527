import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { defineHandoff } from '../actions/action.ts';
import type { PersonActor } from '../actions/actor.ts';
import { makeChange, type Change } from '../actions/change.ts';
import { id, name } from '../actions/fields.ts';
import { invalidField } from '../actions/validate.ts';
import { agentSchema } from '../agents/agent.ts';
import { isLocal, type Runtime } from '../agents/runtime.ts';
import { hireAgent } from '../agents/staff.ts';
import { copyChannels } from '../alerts/channels.ts';
import { INSTANCE_CHAIN } from '../audit/chain.ts';
import { createCompany, newCompanySchema } from '../companies/company.ts';
import { createGoal, goalSchema } from '../goals/goal.ts';
import { copyProviders } from '../meter/copy.ts';
import { modelOf } from '../meter/models.ts';
import { importSkills } from '../skills/in-templates.ts';
import { giveSkills } from '../skills/library.ts';
import { fieldsOf, readTemplate, type Template } from './template.ts';

/** Creates a list's items, each after the one that it names as above it, and gives their ids by key. */
async function createTree<Above extends string, Item extends { key: string } & { [Field in Above]?: string }>(
  listName: string,
  items: readonly Item[],
  above: Above,
  create: (item: Item, aboveId: string | null) => Promise<string>,
): Promise<Map<string, string>> {
  const ids = new Map<string, string>();
  const visit = async (item: Item, below: readonly Item[]): Promise<string> => {
    const place = `${listName}[${items.indexOf(item)}]`;
    if (items.find((each) => each.key === item.key) !== item)
      throw invalidField(`${place}.key`, 'is used twice');
    if (ids.has(item.key)) return ids.get(item.key)!;
    if (below.includes(item)) throw invalidField(`${place}.${above}`, 'leads back to itself');
    const parent = items.find((each) => each.key === item[above]);
    if (item[above] !== undefined && !parent)
      throw invalidField(`${place}.${above}`, `no key in ${listName} matches it`);

    const aboveId = parent ? await visit(parent, [...below, item]) : null;
    const created = await create(item, aboveId).catch((error: unknown) => {
      throw error instanceof Refusal ? new Refusal(error.code, `${place}.${error.message}`) : error;
    });
    ids.set(item.key, created);
    return created;
  };
  for (const item of items) await visit(item, []);
  return ids;
}

/** A template may come from anyone, so its commands and addresses stay off until a person has seen them. */
function whatNeedsAPerson(runtime: Runtime, hasProviders: boolean): string[] {
  const needs: string[] = [];
  if (runtime.kind === 'http') needs.push(`sends its work to ${runtime.url}`);
  if (isLocal(runtime)) {
    const command = [runtime.command ?? runtime.kind, ...('args' in runtime ? runtime.args : [])];
    needs.push(`runs the command ${JSON.stringify(command)}${runtime.network ? ' with the network' : ''}`);
  }
  // No template holds a key.
  const choice = modelOf(runtime);
  if (choice && !hasProviders) needs.push(`needs a model provider named ${JSON.stringify(choice.provider)}`);
  return needs;
}

interface Founding {
  readonly paused?: boolean;
  /** The company that the template was just made from, whose model providers and alert channels come along. */
  readonly from?: string | undefined;
}

async function staffCompany(
  change: Change,
  template: Template,
  { paused = false, from }: Founding,
): Promise<string[]> {
  const goalIds = await createTree(
    'goals',
    template.goals,
    'parent',
    async ({ title, description, target }, parentId) => {
      const goal = await createGoal(change, { title, description, target, parentId });
      change.record('goals.create', {
        subject: `goal:${goal.id}`,
        data: z.encode(goalSchema, { ...goal, progress: null }),
      });
      return goal.id;
    },
  );

  const skillNames = await importSkills(change, template.skills);
  const warnings: string[] = [];
  await createTree(
    'agents',
    template.agents,
    'reportsTo',
    async ({ key: _key, goal, skills, ...fields }, reportsTo) => {
      const goalId = goal === undefined ? null : goalIds.get(goal);
      if (goalId === undefined) throw invalidField('goal', 'no key in goals matches it');
      const missing = skills.find((each) => !skillNames.includes(each));
      if (missing) throw invalidField('skills', `the template has no skill named ${missing}`);
      const needs = whatNeedsAPerson(fields.runtime, from !== undefined);
      if (needs.length > 0)
        warnings.push(`${fields.name} ${needs.join(', ')}, and stays paused until you resume it.`);
      const agent = await hireAgent(change, { ...fields, reportsTo, goalId }, paused || needs.length > 0);
      await giveSkills(change, [agent.id], skills);
      change.record('agents.create', { subject: `agent:${agent.id}`, data: z.encode(agentSchema, agent) });
      return agent.id;
    },
  );
  return warnings;
}

/** Gives the change carried on inside the new company, for its sections to be set up. */
export async function createFromTemplate(
  onInstance: Change<PersonActor>,
  template: Template,
  founding: Founding,
): Promise<{ change: Change<PersonActor>; warnings: string[] }> {
  const company = await createCompany(onInstance, fieldsOf(newCompanySchema, template));
  const change = onInstance.within(company.id);
  if (founding.from !== undefined) {
    await copyProviders(change, founding.from);
    await copyChannels(change, founding.from);
  }
  return { change, warnings: await staffCompany(change, template, founding) };
}

export const importTemplate = defineHandoff({
  name: 'companies.import',
  summary: 'Create a company from a template: all of it, or nothing',
  route: 'POST /imports',
  creates: true,
  access: 'operator',
  input: z.strictObject({
    template: z.record(z.string(), z.unknown()),
    name: name.optional().describe("In place of the template's own."),
    paused: z.boolean().default(false).describe('Pauses every agent.'),
  }),
  output: z.object({ companyId: id, warnings: z.array(z.string()) }),
  async handler({ core, actor }, input) {
    const { templateSections } = core.registry;
    const template = readTemplate(input.template, [...templateSections.keys()]);
    const present = [...templateSections.values()].filter(
      (section) => input.template[section.name] !== undefined,
    );
    const sections = await Promise.all(
      present.map((section) => section.prepare(input.template[section.name])),
    );

    return makeChange(core, INSTANCE_CHAIN, actor, async (onInstance) => {
      const { change, warnings } = await createFromTemplate(
        onInstance,
        { ...template, name: input.name ?? template.name },
        { paused: input.paused },
      );
      onInstance.record('companies.import', { subject: `company:${change.companyId}`, data: input });
      for (const section of sections) await section.apply(change);
      return {
        companyId: change.companyId,
        warnings: [...warnings, ...sections.flatMap((section) => section.warnings)],
      };
    });
  },
});
