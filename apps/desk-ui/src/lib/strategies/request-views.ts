import type { RequestViews } from '../approvals/request-view.ts';
import CapitalRequest from './CapitalRequest.svelte';
import VersionRequest from './VersionRequest.svelte';

export const strategyViews: RequestViews = { capital: CapitalRequest, strategy: VersionRequest };
