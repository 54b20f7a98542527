import type { RequestViews } from '../approvals/request-view.ts';
import BudgetRequest from './BudgetRequest.svelte';

export const budgetViews: RequestViews = { budget: BudgetRequest };
