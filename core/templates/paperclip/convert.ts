import { isUtf8 } from 'node:buffer';
import path from 'node:path';
import { z } from 'zod';
import { decodeText, parseYaml } from '#base/documents.ts';
import { Refusal } from '#base/errors.ts';
import type { TreeEntry } from '#base/git/snapshot.ts';
import { readPackage } from '../../skills/package.ts';
import type { LoadedTemplate } from '../sources.ts';
import { convertAgent, type ConvertedAgent } from './agents.ts';
import { dollarsOf, Package } from './package.ts';
import { convertTask } from './tasks.ts';

const SCHEMA = 'agentcompanies/v1';
const UNUSED_SHOWN_MAX = 20;
const some = z.string().optional();
const bySlug = z.record(z.string(), z.unknown()).default({});
const goalSchema = z.union([
  z.string().transform((title) => ({ title })),
  z.object({ title: z.string(), description: some }),
]);

interface Skill {
  readonly name: string;
  /** What an agent may call it by. */
  readonly aliases: readonly string[];
  readonly files: object[];
}

async function readSkills(source: Package): Promise<Skill[]> {
  const skills: Skill[] = [];
  for (const main of source.matching(/^skills\/.+\/SKILL\.md$/)) {
    const folder = path.posix.dirname(main.path);
    const files = await Promise.all(
      source.under(folder).map(async (file) => ({
        path: file.path.slice(folder.length + 1),
        content: await source.take(file),
        executable: file.kind === 'executable',
      })),
    );
    try {
      const { name } = await readPackage(files, null);
      if (skills.some((other) => other.name === name))
        throw new Refusal('conflict', `another skill is named ${name} too`);
      const written = files.map(({ content, ...file }) =>
        isUtf8(content) && !content.includes(0)
          ? { ...file, text: content.toString() }
          : { ...file, base64: content.toString('base64') },
      );
      skills.push({ name, aliases: [name, path.posix.basename(folder)], files: written });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      source.warnings.push(`${folder} is left out: ${error.message}`);
    }
  }
  return skills;
}

/** Paperclip lets an agent name a manager or a skill that its package does not hold. */
function mendReferences(source: Package, agents: readonly ConvertedAgent[], skills: readonly Skill[]): void {
  for (const agent of agents) {
    const place = `agents/${agent.key}/AGENTS.md`;
    if (agent.reportsTo !== undefined && !agents.some(({ key }) => key === agent.reportsTo)) {
      source.warnings.push(
        `${place}: its manager ${agent.reportsTo} is not in the package, so it reports to the board.`,
      );
      agent.reportsTo = undefined;
    }
    for (const named of agent.skills.splice(0)) {
      const skill = skills.find(({ aliases }) => aliases.includes(named.split('/').at(-1)!));
      if (!skill) source.warnings.push(`${place}: its skill ${named} is not in the package.`);
      else if (!agent.skills.includes(skill.name)) agent.skills.push(skill.name);
    }
  }
}

async function readSidecar(
  source: Package,
): Promise<Record<'agents' | 'tasks' | 'routines' | 'projects' | 'company', Record<string, unknown>>> {
  const [file] = source.matching(/^\.paperclip\.ya?ml$/);
  if (!file)
    source.warnings.push(
      'The package has no .paperclip.yaml, which holds budgets, heartbeats and adapters. Was that hidden file left behind?',
    );
  const given = file && (await parseYaml(file.path, decodeText(await source.take(file))));
  const shape = { agents: bySlug, tasks: bySlug, routines: bySlug, projects: bySlug, company: bySlug };
  return source.fields('.paperclip.yaml', given, shape, ['schema', 'schemaVersion', 'sidebar']);
}

/** Makes a template of a Paperclip company, and names each thing that it could not carry over. */
export async function convertPackage(files: readonly TreeEntry[]): Promise<LoadedTemplate> {
  const source = new Package(files);
  const [page] = await source.pages(/^COMPANY\.md$/);
  if (!page) throw new Refusal('invalid_input', 'COMPANY.md must be a file.');
  const shape = {
    name: z.string(),
    description: some,
    schema: z.string().default(SCHEMA),
    goals: z.array(goalSchema).default([]),
  };
  const company = source.fields(page.path, page.head, shape, ['slug', 'kind']);
  if (company.schema !== SCHEMA)
    throw new Refusal(
      'invalid_input',
      `COMPANY.md: its schema is ${company.schema.slice(0, 80)}, and Vigil reads ${SCHEMA}.`,
    );
  const sidecar = await readSidecar(source);
  // In Vigil a hire always needs the board.
  const settings = source.fields(
    '.paperclip.yaml, company',
    sidecar.company,
    { budgetMonthlyCents: z.number().optional() },
    ['requireBoardApprovalForNewAgents'],
  );

  const skills = await readSkills(source);
  const agents = (await source.pages(/^agents\/[^/]+\/AGENTS\.md$/)).map((each) =>
    convertAgent(source, each, sidecar.agents[each.slug]),
  );
  mendReferences(source, agents, skills);
  const projects = (await source.pages(/^projects\/[^/]+\/PROJECT\.md$/)).map(
    ({ path: file, slug, head, body }) => {
      const { name, description } = source.fields(
        file,
        head,
        { name: z.string().default(slug), description: some },
        ['slug', 'schema', 'kind'],
      );
      source.fields(`.paperclip.yaml, projects.${slug}`, sidecar.projects[slug], {});
      return {
        slug,
        goal: {
          key: `project-${slug}`,
          title: name,
          description: [description, body].filter(Boolean).join('\n\n'),
        },
      };
    },
  );
  const around = { ...sidecar, source, agents, projects: projects.map(({ slug }) => slug) };
  const tickets = (await source.pages(/^(projects\/[^/]+\/)?tasks\/[^/]+\/TASK\.md$/)).flatMap((each) =>
    convertTask(around, each),
  );
  for (const ticket of tickets)
    if (!tickets.some(({ key }) => key === ticket.parent)) ticket.parent = undefined;

  const { warnings } = source;
  if (tickets.length > 0)
    warnings.push(
      'Tickets have no priority in Vigil, and are dated from the import. Each comment states its own author and time.',
    );
  const unused = source.unused();
  if (unused.length > 0) {
    const more =
      unused.length > UNUSED_SHOWN_MAX ? ` and ${unused.length - UNUSED_SHOWN_MAX} more files` : '';
    warnings.push(`Vigil has no counterpart for ${unused.slice(0, UNUSED_SHOWN_MAX).join(', ')}${more}.`);
  }
  const template = {
    ...{
      format: 'vigil-template',
      version: 1,
      name: company.name,
      mission: company.description,
      strategy: page.body,
    },
    monthlyBudget: dollarsOf(settings.budgetMonthlyCents),
    goals: [
      ...company.goals.map((goal, index) => ({ key: `goal-${index + 1}`, ...goal })),
      ...projects.map(({ goal }) => goal),
    ],
    ...{ agents, tickets, skills: skills.map((skill) => ({ files: skill.files })) },
  };
  return { template, warnings };
}
