import type { Generated } from 'kysely';
import type { NullableJson } from '#base/database/database.ts';
import type { Cash } from '#base/money/index.ts';
import type { CompanyRow } from '../schema/tables.ts';
import type { Unit } from './budget.ts';
import type { Usage } from './cost.ts';

declare module '#base/database/database.ts' {
  interface Tables {
    costs: CompanyRow & {
      agentId: string;
      sponsorId: string | null;
      runId: string | null;
      amount: Cash;
      description: string;
      provider: string | null;
      model: string | null;
      tokens: Generated<number>;
      usage: NullableJson<Usage>;
      estimated: Generated<boolean>;
    };
    reservations: CompanyRow & {
      agentId: string;
      sponsorId: string | null;
      runId: string;
      provider: string;
      model: string;
      amount: Cash;
      tokens: number;
      leaseUntil: Date;
    };
    shortfalls: Omit<CompanyRow, 'id'> & {
      agentId: string;
      budgetId: string;
      unit: Unit;
      cap: number;
      needed: number;
      model: string;
    };
    budgetWarnings: { budgetId: string; month: Date; unit: Unit; cap: number };
  }
}
