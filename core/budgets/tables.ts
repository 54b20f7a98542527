import type { Cash } from '#base/money/index.ts';
import type { CompanyRow } from '../schema/tables.ts';

declare module '#base/database/database.ts' {
  interface Tables {
    costs: CompanyRow & { agentId: string; runId: string | null; amount: Cash; description: string };
  }
}
