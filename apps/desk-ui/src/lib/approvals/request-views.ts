import { budgetViews } from '../budgets/request-views.ts';
import { governanceViews } from '../governance/request-views.ts';
import { instanceViews } from '../instance/request-views.ts';
import { reviewViews } from '../reviews/request-views.ts';
import { runViews } from '../runs/request-views.ts';
import { skillViews } from '../skills/request-views.ts';
import { strategyViews } from '../strategies/request-views.ts';
import { ticketViews } from '../tickets/request-views.ts';
import { workspaceViews } from '../workspaces/request-views.ts';
import type { RequestViews } from './request-view.ts';

export const requestViews: RequestViews = {
  ...budgetViews,
  ...governanceViews,
  ...instanceViews,
  ...reviewViews,
  ...runViews,
  ...skillViews,
  ...strategyViews,
  ...ticketViews,
  ...workspaceViews,
};
