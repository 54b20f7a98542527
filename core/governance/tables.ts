import type { Generated } from 'kysely';
import type { Json } from '#base/database/database.ts';
import type { ActorRef } from '../actions/actor.ts';
import type { Agent } from '../agents/agent.ts';
import type { CompanyRow } from '../schema/tables.ts';

declare module '#base/database/database.ts' {
  interface Tables {
    documentVersions: {
      companyId: string;
      subjectId: string;
      version: number;
      text: string;
      reason: string;
      author: Json<ActorRef>;
      createdAt: Generated<Date>;
    };
    trials: { candidateId: string; companyId: string; ticketId: string };
    firings: CompanyRow & {
      agentId: string;
      successorId: string | null;
      /** Who took its reports and its tickets: its successor, or else its manager. */
      heirId: string | null;
      reportIds: string[];
      ticketIds: string[];
      pausedFor: Agent['pausedFor'];
      reason: string;
      firedBy: Json<ActorRef>;
      undoneAt: Date | null;
    };
  }
}
