import type { Generated } from 'kysely';
import type { Json } from '#base/database/database.ts';
import type { Cash } from '#base/money/index.ts';
import type { CompanyRow } from '../schema/tables.ts';
import type { Agent, Heartbeat } from './agent.ts';
import type { Runtime } from './runtime.ts';

declare module '#base/database/database.ts' {
  interface Tables {
    agents: CompanyRow & {
      name: string;
      role: string;
      title: string;
      jobDescription: string;
      reportsTo: string | null;
      goalId: string | null;
      runtime: Json<Runtime>;
      heartbeats: Json<Heartbeat[]>;
      timeoutSeconds: number;
      monthlyBudget: Cash | null;
      monthlyTokens: number | null;
      standing: Generated<Agent['standing']>;
      sponsorId: string | null;
      succeedsId: string | null;
      status: Generated<Agent['status']>;
      pausedFor: Agent['pausedFor'];
    };
  }
}
