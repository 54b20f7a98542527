import type { RequestViews } from '../approvals/request-view.ts';
import ReviewRequest from './ReviewRequest.svelte';

export const ticketViews: RequestViews = { 'ticket-review': ReviewRequest };
