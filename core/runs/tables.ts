import type { Generated } from 'kysely';
import type { Json } from '#base/database/database.ts';
import type { CompanyRow } from '../schema/tables.ts';
import type { LogLine, RunStatus, WakeReason } from './run.ts';

declare module '#base/database/database.ts' {
  interface Tables {
    runs: {
      id: string;
      companyId: string;
      agentId: string;
      ticketId: string | null;
      status: Generated<RunStatus>;
      wakes: Json<WakeReason[]>;
      depth: number;
      /** How many runs in a row had failed before it. */
      failures: Generated<number>;
      /** It did no more than its role's routine, and called no model. */
      idle: Generated<boolean>;
      tokenHash: string | null;
      workerId: string;
      summary: string | null;
      startedAt: Generated<Date>;
      leaseUntil: Date;
      deadlineAt: Date;
      finishedAt: Date | null;
    };
    runLogLines: LogLine & { runId: string };
    runBriefings: { runId: string; instructions: string; situation: string };
    wakes: CompanyRow &
      WakeReason & {
        agentId: string;
        depth: number;
        failures: Generated<number>;
        notBefore: Date | null;
        byPerson: Generated<boolean>;
      };
  }
}
