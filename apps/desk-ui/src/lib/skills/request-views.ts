import type { RequestViews } from '../approvals/request-view.ts';
import SkillRequest from './SkillRequest.svelte';

export const skillViews: RequestViews = { skill: SkillRequest };
