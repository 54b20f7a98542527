import type { Command } from 'commander';
import type { z } from 'zod';
import type { approvalSchema } from '#core/approvals/approval.ts';
import { print, printTable } from '../terminal.ts';
import { inCompany, pick, shortId, type Company } from './in-company.ts';

type Approval = z.input<typeof approvalSchema>;

const waitingIn = (company: Company): Promise<Approval[]> => company.list('/approvals?status=pending');
const findWaiting = async (company: Company, given: string): Promise<Approval> =>
  pick(await waitingIn(company), given, 'waiting request');

async function decide(
  company: Company,
  given: string,
  verb: 'approve' | 'reject',
  body: object,
): Promise<void> {
  const decided = await company.request<Approval>(
    'POST',
    `/approvals/${(await findWaiting(company, given)).id}/${verb}`,
    body,
  );
  company.show(decided, () => print(`${verb === 'approve' ? 'Approved' : 'Rejected'}: ${decided.summary}`));
}

export function addApprovalCommands(program: Command): void {
  const approvals = program
    .command('approvals')
    .description('list and decide the requests that wait for a person');

  inCompany(
    approvals.command('list', { isDefault: true }).description('list the waiting requests'),
    async (company) => {
      const waiting = await waitingIn(company);
      const rows = waiting.map((each) => [
        shortId(each.id),
        each.kind,
        each.requestedBy.name,
        each.expiresAt,
        each.summary,
      ]);
      company.show(waiting, () =>
        printTable(['ID', 'KIND', 'FROM', 'EXPIRES', 'REQUEST'], rows, 'Nothing is waiting.'),
      );
    },
  );

  inCompany(
    approvals.command('show <id>').description('show exactly what approving would allow'),
    async (company, _options, id) => {
      const approval = await findWaiting(company, id);
      const terms = Object.entries(approval.terms).map(
        ([name, value]) => `  ${name}: ${JSON.stringify(value)}`,
      );
      const rationale = approval.rationale
        ? [`${approval.requestedBy.name} says: ${approval.rationale}`]
        : [];
      company.show(approval, () => print(approval.summary, ...terms, ...rationale));
    },
  );

  inCompany<{ size?: string; price?: string }>(
    approvals
      .command('approve <id>')
      .description('approve a request')
      .option('--size <contracts>', 'for an order: a smaller size')
      .option('--price <dollars>', 'for an order: another worst price'),
    (company, { size, price }, id) =>
      decide(company, id, 'approve', (size ?? price) === undefined ? {} : { terms: { size, price } }),
  );

  inCompany<{ reason: string }>(
    approvals
      .command('reject <id>')
      .description('reject a request')
      .requiredOption('--reason <text>', 'the asker reads it'),
    (company, { reason }, id) => decide(company, id, 'reject', { reason }),
  );
}
