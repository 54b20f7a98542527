import type { RequestViews } from '../approvals/request-view.ts';
import RetryRequest from './RetryRequest.svelte';

export const runViews: RequestViews = { retry: RetryRequest };
