import type { RequestViews } from '../approvals/request-view.ts';

export const governanceViews: RequestViews = {};
