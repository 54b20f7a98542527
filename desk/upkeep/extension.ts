import type { Extension } from '#core/registry.ts';
import { denialCount, deskGauges, orderSeconds, verdictSeconds } from './metrics.ts';
import { restoreApproval, settleDesk } from './restore.ts';
import { pruneQuotes, runsBehindDecisions } from './retention.ts';

export const deskUpkeep: Extension = {
  approvalKinds: [restoreApproval],
  metrics: [...deskGauges, denialCount, verdictSeconds, orderSeconds],
  restoreSteps: [settleDesk],
  runKeepers: [runsBehindDecisions],
  chores: [{ name: 'pruning old quotes', pauseMs: 3_600_000, run: pruneQuotes }],
};
