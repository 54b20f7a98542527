import type { Command } from 'commander';
import type { z } from 'zod';
import type { agentSchema } from '#core/agents/agent.ts';
import { print, printTable } from '../terminal.ts';
import { inCompany, pick, shortId, type Company } from './in-company.ts';

type Agent = z.input<typeof agentSchema>;

export const staffOf = async (company: Company): Promise<Agent[]> =>
  (await company.list<Agent>('/agents')).filter(({ status }) => status !== 'fired').toReversed();

const steering = [
  ['wake', 'run an agent now', 'Woke'],
  ['pause', 'stop its run, and start no other', 'Paused'],
  ['resume', 'let a paused agent work again', 'Resumed'],
] as const;

export function addAgentCommands(program: Command): void {
  const agents = program.command('agents').description('list, wake, pause and resume agents');

  inCompany(
    agents.command('list', { isDefault: true }).description("list the agents, with this month's spend"),
    async (company) => {
      const staff = await staffOf(company);
      const rows = staff.map((each) => [
        shortId(each.id),
        each.name,
        each.role,
        each.runtime.kind,
        each.status,
        each.spent,
        each.monthlyBudget ?? 'no cap',
      ]);
      company.show(staff, () =>
        printTable(['ID', 'NAME', 'ROLE', 'RUNTIME', 'STATE', 'SPENT', 'BUDGET'], rows, 'There is no agent.'),
      );
    },
  );

  for (const [verb, meaning, done] of steering) {
    inCompany(
      agents.command(verb).argument('<agent>', 'its name or id').description(meaning),
      async (company, _options, given) => {
        const { id, name } = pick(await staffOf(company), given, 'agent');
        company.show(await company.request('POST', `/agents/${id}/${verb}`), () => print(`${done} ${name}.`));
      },
    );
  }
}
