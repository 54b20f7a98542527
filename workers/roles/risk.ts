import { unlessConflict } from '#base/errors.ts';
import { describeCash } from '#base/money/index.ts';
import type { BuiltinRun, Role } from '#core/agents/roles.ts';
import { createTicket } from '#core/tickets/actions.ts';
import { getDesk, setDeskState } from '#desk/desks/actions.ts';
import { hasDesk } from '#desk/desks/has-desk.ts';
import { verifyLedger } from '#desk/ledger/actions.ts';
import { getRiskReport } from '#desk/oversight/risk-report.ts';
import { canOnDesk } from '#desk/permissions.ts';
import { counted, isFullRound } from './reading.ts';

/** One ticket for each matter on each of the desk's days. */
async function alert(run: BuiltinRun, clock: Date | null, title: string, body: string): Promise<void> {
  const clientId = `risk:${clock?.toISOString().slice(0, 10)}:${title}`;
  await unlessConflict(run.call(createTicket, { title, body, clientId }));
}

/** Gives whether the ledger is sound. When it is not, no figure can be trusted, so the desk halts. */
async function auditLedger(run: BuiltinRun, clock: Date | null): Promise<boolean> {
  const { balanced, problems } = await run.call(verifyLedger, {});
  run.log(balanced ? 'The ledger balances.' : problems.join(' '));
  if (balanced) return true;
  await run.call(setDeskState, { state: 'halted', reason: 'The ledger does not balance.' });
  await alert(run, clock, 'The ledger does not balance', problems.join('\n'));
  return false;
}

export const risk: Role = {
  name: 'risk',
  queue: 'risk',
  permissions: [canOnDesk.setState],
  unproductiveRunsMax: 50,
  tools: [
    ['desk.get', 'desk.getRiskReport', 'portfolio.get', 'markets.get', 'orders.list', 'fills.list'],
    ['desk.setState', 'desk.setPause', 'desk.updateLimits'],
  ].flat(),
  // Whether the books balance is not left to a model.
  async routine(run) {
    if (isFullRound(run) && (await hasDesk(run))) await auditLedger(run, (await run.call(getDesk, {})).clock);
  },
  async builtin(run) {
    const { clock, exposure, limits, worstOutcome, concentration, locked, alerts } = await run.call(
      getRiskReport,
      {},
    );
    // Recounting reads the whole journal, so it is done hourly and not on each fill.
    if (isFullRound(run) && !(await auditLedger(run, clock)))
      return 'Halted the desk: the ledger does not balance.';

    for (const { label, used, max } of limits)
      run.log(`${label} is ${describeCash(used)} of ${describeCash(max)}.`);
    for (const { until, cost } of locked)
      run.log(`Locked until settlement, ${until}: ${describeCash(cost)}.`);
    for (const { title, detail } of alerts) await alert(run, clock, title, detail);
    const worst = worstOutcome
      ? ` The worst single outcome loses ${describeCash(worstOutcome.loss)}, ${Math.round(concentration * 100)}% of it: ${worstOutcome.label}`
      : '';
    return `${counted(alerts.length, 'alert')}. Exposure is ${describeCash(exposure)}.${worst}`;
  },
};
