import { agentActions } from './agents/actions.ts';
import { approvalActions } from './approvals/actions.ts';
import { auditActions } from './audit/actions.ts';
import { costActions } from './budgets/actions.ts';
import { raiseBudget } from './budgets/enforce.ts';
import { companyActions } from './companies/actions.ts';
import { goalActions } from './goals/actions.ts';
import { memberActions } from './people/member-actions.ts';
import { personActions } from './people/person-actions.ts';
import type { Extension } from './registry.ts';
import { runActions } from './runs/actions.ts';
import { getMachine } from './runs/machine-actions.ts';
import { importTemplate } from './templates/import.ts';
import { ticketActions } from './tickets/actions.ts';
import { commentActions } from './tickets/comment-actions.ts';

/** The core registers its own parts in the same way as a distribution. */
export const coreExtension: Extension = {
  actions: [
    ...personActions,
    ...companyActions,
    importTemplate,
    ...memberActions,
    ...goalActions,
    ...agentActions,
    ...runActions,
    getMachine,
    ...ticketActions,
    ...commentActions,
    ...costActions,
    ...approvalActions,
    ...auditActions,
  ],
  approvalKinds: [raiseBudget],
};
