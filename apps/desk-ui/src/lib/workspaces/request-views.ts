import type { RequestViews } from '../approvals/request-view.ts';
import NetworkRequest from './NetworkRequest.svelte';
import UnconfinedRequest from './UnconfinedRequest.svelte';

export const workspaceViews: RequestViews = { network: NetworkRequest, unconfined: UnconfinedRequest };
