import type { Generated } from 'kysely';
import type { Json, NullableJson } from '#base/database/database.ts';
import type { ActorRef } from '../actions/actor.ts';
import type { CompanyRow } from '../schema/tables.ts';
import type { TicketStatus, Verifier } from './ticket.ts';
import type { Verification } from './verification.ts';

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
      needsReview: Generated<boolean>;
      reviewed: Generated<boolean>;
      verifier: NullableJson<Verifier>;
      verified: Generated<boolean>;
      /** Only its first finish counts as work done, so closing and reopening it earns nothing. */
      finishedBefore: Generated<boolean>;
      /** When its assignee was last called to it, and at what depth of wakes. It is owed one run after that. */
      dueSince: Date | null;
      dueDepth: Generated<number>;
      /** Reminders and failed verifications since someone last gave it to its assignee. */
      attempts: Generated<number>;
      createdBy: Json<ActorRef>;
      updatedAt: Generated<Date>;
    };
    comments: CompanyRow & { ticketId: string; body: string; author: Json<ActorRef> };
    verifications: CompanyRow & {
      ticketId: string;
      verifier: Json<Verifier>;
      status: Generated<Verification['status']>;
      summary: Generated<string>;
      output: Generated<string>;
      /** Of the wake that its verdict causes. */
      depth: number;
      /** Rises with each worker that takes it, so that an earlier one can record nothing. */
      claims: Generated<number>;
      leaseUntil: Date | null;
      finishedAt: Date | null;
    };
    runResults: {
      runId: string;
      agentId: string;
      productive: boolean;
      inStreak: Generated<boolean>;
      createdAt: Generated<Date>;
    };
  }
}
