import type { RequestViews } from '../approvals/request-view.ts';
import SwapRequest from './SwapRequest.svelte';

export const reviewViews: RequestViews = { swap: SwapRequest };
