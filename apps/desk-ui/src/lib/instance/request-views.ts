import type { RequestViews } from '../approvals/request-view.ts';
import ImportRequest from '../templates/ImportRequest.svelte';
import RestoreRequest from './RestoreRequest.svelte';

export const instanceViews: RequestViews = { import: ImportRequest, restore: RestoreRequest };
