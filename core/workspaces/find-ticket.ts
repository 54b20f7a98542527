import { notFound, type InCompany } from '../actions/lookup.ts';
import type { TicketKey } from './folders.ts';

export function findTicket({ db, companyId }: InCompany, id: string): Promise<TicketKey> {
  return db
    .selectFrom('tickets')
    .select(['companyId', 'id as ticketId'])
    .where((row) => row.and({ companyId, id }))
    .executeTakeFirstOrThrow(notFound('ticket'));
}
