import { describeCash } from '#base/money/index.ts';
import { can } from '#core/actions/permissions.ts';
import type { Role } from '#core/agents/roles.ts';
import { listGoals } from '#core/goals/actions.ts';
import { dueSteps } from '#core/reviews/due.ts';
import { hasTradedSince } from '#desk/reviews/activity.ts';
import { hasDesk } from '#desk/desks/has-desk.ts';
import { canOnDesk } from '#desk/permissions.ts';
import { publishReport } from '#desk/reports/actions.ts';
import { reviewStaff } from './ceo-reviews.ts';
import { counted, everyItem, isFullRound } from './reading.ts';

export const ceo: Role = {
  name: 'ceo',
  permissions: [can.writeGoals, can.leadStaff, canOnDesk.report, canOnDesk.askForStrategies],
  tools: [
    'portfolio.get',
    'reports.publish',
    'strategies.list',
    'strategies.getScorecard',
    'strategies.askCapital',
    'strategies.askVersion',
    'forecasts.diagnose',
    'successions.list',
  ],
  hasWork: async (context, since) =>
    since === undefined || (await hasTradedSince(context, since)) || (await dueSteps(context)).length > 0,
  async builtin(run) {
    if (!isFullRound(run)) return 'No report is due.';
    const onStaff = await reviewStaff(run);
    const goals = (await everyItem((page) => run.call(listGoals, page))).filter(
      ({ status, progress }) => status === 'active' && progress,
    );
    const missed = goals.filter(({ progress }) => !progress?.met).toReversed();
    const standing = `${goals.length - missed.length} of ${counted(goals.length, 'target')} met.`;
    if (!(await hasDesk(run))) return [standing, ...onStaff].join(' ');
    const commentary = [standing, ...missed.map(({ title }) => `Not met: ${title}.`), ...onStaff].join('\n');

    const { figures } = await run.call(publishReport, { commentary });
    return `Reported a profit of ${describeCash(figures.profit)} after fees, with ${standing}`;
  },
};
