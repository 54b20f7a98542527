import { sql } from 'kysely';
import type { BriefingSection } from '../briefing/section.ts';
import type { Extension } from '../registry.ts';
import { createReview, listDueSteps, listReviews, listSuccessions } from './actions.ts';
import { dueSteps, type Step } from './due.ts';
import { staffMeasures } from './staff-measures.ts';
import { startSuccession } from './start.ts';
import { askToSwap, endSuccession, swapApproval } from './swap.ts';

const advice: Record<Step['step'], (step: Step) => string> = {
  review: ({ agent }) =>
    `The agent ${agent.id} is below standard. Call reviews_create, find the cause, and try a change with successions_start.`,
  swap: ({ successionId }) => `Call successions_askToSwap for the succession ${successionId}.`,
  end: ({ successionId }) => `Call successions_end for the succession ${successionId}.`,
};

const reviewSection: BriefingSection = {
  name: 'reviews',
  title: 'Reviews',
  onlyIf: sql`exists (select from agents where reports_to = me.id)`,
  async read(context) {
    return (await dueSteps(context)).map((due) => ({ text: `${advice[due.step](due)} ${due.evidence}` }));
  },
};

export const reviewExtension: Extension = {
  actions: [
    createReview,
    listReviews,
    listDueSteps,
    startSuccession,
    listSuccessions,
    askToSwap,
    endSuccession,
  ],
  approvalKinds: [swapApproval],
  briefingSections: [reviewSection],
  reviewMeasures: staffMeasures,
};
