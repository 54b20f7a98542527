import { agentActions } from './agents/actions.ts';
import { getResults } from './agents/results.ts';
import { alertExtension } from './alerts/extension.ts';
import { approvalActions } from './approvals/actions.ts';
import { auditActions } from './audit/actions.ts';
import { briefingExtension } from './briefing/extension.ts';
import { budgetExtension } from './budgets/extension.ts';
import { companyActions } from './companies/actions.ts';
import { goalActions } from './goals/actions.ts';
import { governanceExtension } from './governance/extension.ts';
import { grantActions } from './grants/actions.ts';
import { instanceExtension } from './instance/extension.ts';
import { messageExtension } from './messages/extension.ts';
import { meterExtension } from './meter/extension.ts';
import { invitationActions } from './people/invitations.ts';
import { memberActions } from './people/member-actions.ts';
import { personActions } from './people/person-actions.ts';
import type { Extension } from './registry.ts';
import { reviewExtension } from './reviews/extension.ts';
import { runActions } from './runs/actions.ts';
import { getMachine } from './runs/machine-actions.ts';
import { skillExtension } from './skills/extension.ts';
import { templateExtension } from './templates/extension.ts';
import { ticketExtension } from './tickets/extension.ts';
import { webhookExtension } from './webhooks/extension.ts';
import { workspaceExtension } from './workspaces/extension.ts';

const companyExtension: Extension = {
  actions: [
    ...personActions,
    ...companyActions,
    ...memberActions,
    ...invitationActions,
    ...grantActions,
    ...goalActions,
    ...agentActions,
    getResults,
    ...runActions,
    getMachine,
    ...approvalActions,
    ...auditActions,
  ],
};

/** The core registers its own parts in the same way as a distribution. */
export const coreExtensions: readonly Extension[] = [
  companyExtension,
  budgetExtension,
  ticketExtension,
  meterExtension,
  briefingExtension,
  governanceExtension,
  messageExtension,
  workspaceExtension,
  skillExtension,
  reviewExtension,
  webhookExtension,
  alertExtension,
  templateExtension,
  instanceExtension,
];
