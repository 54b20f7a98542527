import type { Generated } from 'kysely';
import type { Json } from '#base/database/database.ts';
import type { ActorRef } from '../actions/actor.ts';
import type { CompanyRow } from '../schema/tables.ts';
import type { TicketStatus } from './ticket.ts';

declare module '#base/database/database.ts' {
  interface Tables {
    tickets: CompanyRow & {
      parentId: string | null;
      goalId: string | null;
      title: string;
      body: string;
      status: Generated<TicketStatus>;
      assigneeId: string | null;
      checkoutRunId: string | null;
      createdBy: Json<ActorRef>;
      updatedAt: Generated<Date>;
    };
    comments: CompanyRow & { ticketId: string; body: string; author: Json<ActorRef> };
  }
}
