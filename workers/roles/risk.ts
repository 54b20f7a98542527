import { describeCash, type Cash } from '#base/money/index.ts';
import type { BuiltinRun, Role } from '#core/agents/roles.ts';
import { createTicket } from '#core/tickets/actions.ts';
import { getDesk, setDeskState } from '#desk/desks/actions.ts';
import type { Desk } from '#desk/desks/desk.ts';
import { getPortfolio, verifyLedger } from '#desk/ledger/actions.ts';
import type { Portfolio } from '#desk/ledger/portfolio.ts';
import { canOnDesk } from '#desk/permissions.ts';
import { limitInCash, type Limits } from '#risk/index.ts';
import { counted, isFullRound, unlessOvertaken } from './reading.ts';

const WARN_AT_SHARE = 0.8;

interface Use {
  readonly label: string;
  readonly used: Cash;
  readonly limit: Cash;
}

function usesOf({ limits, bankroll }: Desk, portfolio: Portfolio): Use[] {
  const use = (label: string, used: Cash, name: keyof Limits): Use => ({
    label,
    used: Math.max(0, used),
    limit: limitInCash(limits, name, bankroll),
  });
  return [
    use('Exposure', portfolio.exposure, 'deskLoss'),
    ...portfolio.venues.map(({ venue, exposure }) => use(`Exposure at ${venue}`, exposure, 'venueLoss')),
    use("Today's loss", -portfolio.profitToday, 'dailyLoss'),
    use('Drawdown', portfolio.drawdown, 'drawdown'),
  ];
}

const describeUse = ({ label, used, limit }: Use): string =>
  `${label} is ${describeCash(used)} of ${describeCash(limit)}.`;

/** One ticket for each matter on each of the desk's days. */
async function alert(run: BuiltinRun, desk: Desk, title: string, body: string): Promise<void> {
  const day = desk.clock?.toISOString().slice(0, 10);
  await unlessOvertaken(run.call(createTicket, { title, body, clientId: `risk:${day}:${title}` }));
}

/** Gives whether the ledger is sound. When it is not, no figure can be trusted, so the desk halts. */
async function auditLedger(run: BuiltinRun, desk: Desk): Promise<boolean> {
  const { balanced, problems } = await run.call(verifyLedger, {});
  run.log(balanced ? 'The ledger balances.' : problems.join(' '));
  if (balanced) return true;
  if (desk.state !== 'halted')
    await run.call(setDeskState, { state: 'halted', reason: 'The ledger does not balance.' });
  await alert(run, desk, 'The ledger does not balance', problems.join('\n'));
  return false;
}

export const risk: Role = {
  name: 'risk',
  queue: 'risk',
  permissions: [canOnDesk.setState],
  async builtin(run) {
    const desk = await run.call(getDesk, {});
    // Recounting reads the whole journal, so it is done hourly and not on each fill.
    if (isFullRound(run) && !(await auditLedger(run, desk)))
      return 'Halted the desk: the ledger does not balance.';

    const portfolio = await run.call(getPortfolio, {});
    const uses = usesOf(desk, portfolio);
    for (const use of uses) {
      run.log(describeUse(use));
      if (use.used > 0 && use.used >= use.limit * WARN_AT_SHARE)
        await alert(run, desk, `${use.label} has reached 80% of its limit`, describeUse(use));
    }
    return `${describeUse(uses[0]!)} The desk holds ${counted(portfolio.positions.length, 'position')}.`;
  },
};
