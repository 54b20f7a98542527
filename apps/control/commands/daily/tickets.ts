import type { Command } from 'commander';
import type { z } from 'zod';
import type { ticketSchema } from '#core/tickets/ticket.ts';
import { print, printTable } from '../terminal.ts';
import { staffOf } from './agents.ts';
import { inCompany, pick, shortId, type Company } from './in-company.ts';

type Ticket = z.input<typeof ticketSchema>;

const findTicket = async (company: Company, given: string): Promise<Ticket> =>
  pick(await company.list<Ticket>('/tickets'), given, 'ticket');

const assigneeIdOf = async (company: Company, given: string | undefined): Promise<string | undefined> =>
  given === undefined ? undefined : pick(await staffOf(company), given, 'agent').id;

function showTicket(company: Company, ticket: Ticket): void {
  company.show(ticket, () => print(`${shortId(ticket.id)} (${ticket.status}): ${ticket.title}`));
}

export function addTicketCommands(program: Command): void {
  const tickets = program.command('tickets').description('list, read, write and move tickets');

  inCompany<{ all?: boolean }>(
    tickets
      .command('list', { isDefault: true })
      .description('list the open tickets')
      .option('--all', 'the done and cancelled too'),
    async (company, { all }) => {
      const names = new Map((await staffOf(company)).map(({ id, name }) => [id, name]));
      const listed = (await company.list<Ticket>('/tickets')).filter(
        ({ status }) => all || (status !== 'done' && status !== 'cancelled'),
      );
      const rows = listed.map((each) => [
        shortId(each.id),
        each.status,
        names.get(each.assigneeId ?? '') ?? '',
        each.title,
      ]);
      company.show(listed, () => printTable(['ID', 'STATUS', 'AGENT', 'TITLE'], rows, 'There is no ticket.'));
    },
  );

  inCompany(
    tickets.command('show <id>').description('read a ticket and its comments'),
    async (company, _options, id) => {
      const ticket = await findTicket(company, id);
      const comments = (
        await company.list<{ author: { name: string }; body: string }>(`/tickets/${ticket.id}/comments`)
      ).toReversed();
      company.show({ ...ticket, comments }, () =>
        print(
          `${ticket.title} (${ticket.status})`,
          ticket.body,
          ...comments.map(({ author, body }) => `\n${author.name}: ${body}`),
        ),
      );
    },
  );

  inCompany<{ body?: string; agent?: string }>(
    tickets
      .command('new <title>')
      .description('write a ticket')
      .option('--body <text>', 'what is wanted')
      .option('--agent <name>', 'who works on it'),
    async (company, { body, agent }, title) =>
      showTicket(
        company,
        await company.request('POST', '/tickets', {
          title,
          body,
          assigneeId: await assigneeIdOf(company, agent),
        }),
      ),
  );

  inCompany<{ status?: string; agent?: string }>(
    tickets
      .command('update <id>')
      .description('move or reassign a ticket')
      .option('--status <status>', 'todo, in_progress, blocked, done or cancelled')
      .option('--agent <name>', 'who works on it'),
    async (company, { status, agent }, id) => {
      const changes = { status, assigneeId: await assigneeIdOf(company, agent) };
      showTicket(
        company,
        await company.request('PATCH', `/tickets/${(await findTicket(company, id)).id}`, changes),
      );
    },
  );

  inCompany(
    tickets.command('comment <id> <text>').description('comment on a ticket'),
    async (company, _options, id, body) => {
      const ticket = await findTicket(company, id);
      company.show(await company.request('POST', `/tickets/${ticket.id}/comments`, { body }), () =>
        print(`Commented on: ${ticket.title}`),
      );
    },
  );
}
