import type { RequestViews } from '../approvals/request-view.ts';
import ConfirmationRequest from './ConfirmationRequest.svelte';
import FiringRequest from './FiringRequest.svelte';
import GoalsRequest from './GoalsRequest.svelte';
import HireRequest from './HireRequest.svelte';
import ModelRequest from './ModelRequest.svelte';

export const governanceViews: RequestViews = {
  confirmation: ConfirmationRequest,
  firing: FiringRequest,
  goals: GoalsRequest,
  hire: HireRequest,
  model: ModelRequest,
};
