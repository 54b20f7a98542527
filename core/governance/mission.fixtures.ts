import type { ModelRequest, Script } from '#testing/model-provider.ts';
import { call, resultOf, worksItsTicket } from '#workers/runtimes/model.fixtures.ts';
import { writer } from './governance.fixtures.ts';

const wasApproved = ({ prompt }: ModelRequest, summary: string) =>
  new RegExp(`New: "${summary}".*Approved`).test(prompt);

function stepsOfCeo(request: ModelRequest) {
  const goalId = /Publish the first issue \(id ([\w-]+)/.exec(request.system)?.[1];
  if (request.prompt.includes('- founded')) {
    const goals = [
      { title: 'Publish the first issue', description: 'One page, checked.' },
      { title: 'Keep to a weekly rhythm' },
    ];
    return [
      call('companies_reviseStrategy', { text: 'Start with one good issue.', reason: 'A first plan.' }),
      call('goals_propose', { goals, rationale: 'Readers need something to read.' }),
    ];
  }
  if (wasApproved(request, 'Set 2 goals')) {
    const trial = { task: 'Write one paragraph on tides.', budget: '1' };
    return [call('agents_proposeHire', { ...writer, goalId, trial })];
  }
  if (!wasApproved(request, 'Hire Writer as writer')) return [];
  const staff = request.step === 1 ? resultOf(request).items : [];
  const assigneeId = staff.find(({ name }: { name: string }) => name === writer.name)?.id;
  return [call('agents_list'), call('tickets_create', { title: 'Write issue 1', assigneeId, goalId })];
}

/** A CEO that acts on what its briefing says, and a writer that works its tickets. */
export const youngCompany: Script = (request) =>
  request.system.includes('You are CEO ')
    ? (stepsOfCeo(request)[request.step] ?? 'That is all for now.')
    : worksItsTicket(request);
