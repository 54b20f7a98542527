import fund from '../../templates/prediction-market-fund.json' with { type: 'json' };
import { Api } from './api.ts';
import type { SimulatedVenue } from './venues.ts';
import type { Vigils } from './vigils.ts';

/** Importing and going live cannot be repeated, so on a busy machine they are waited for. */
const SET_UP_TIMEOUT_MS = 120_000;

/** The run is about sending, so no limit should stop its flow. */
export const looseLimits = {
  orderLoss: '1',
  marketLoss: '1',
  eventLoss: '1',
  categoryLoss: '1',
  strategyLoss: '1',
  venueLoss: '1',
  deskLoss: '1',
  approvalPerEvent: '1',
  approvalPerDesk: '1',
  dailyLoss: '1',
  drawdown: '1',
  collar: '1',
  depthShare: '1000',
  closeMarginSeconds: 0,
  ordersPerMinute: 100_000,
  pendingPerAgent: 1_000,
};

/** Goes live as an owner would, with no agents, and gives the live company's id. */
export async function openLiveDesk(vigils: Vigils, venues: readonly SimulatedVenue[]): Promise<string> {
  const settings = venues.map(
    ({ name, url }) => [name, { endpoint: url, simulated: true, filters: [{ marketsMax: 50 }] }] as const,
  );
  const desk = { ...fund.desk, mode: 'paper', venues: Object.fromEntries(settings) };
  const apiFor = (companyId?: string): Api => new Api(vigils, companyId, SET_UP_TIMEOUT_MS);
  const imported = await apiFor().call<{ companyId: string }>('POST', '/imports', {
    approve: true,
    template: { ...fund, agents: [], desk },
  });
  const paper = apiFor(imported.companyId);
  await Promise.all(venues.map(({ name, key }) => paper.call('PUT', `/venues/${name}/key`, key)));
  const { companyId } = await paper.call<{ companyId: string }>('POST', '/desk/go-live', {
    confirm: 'go live',
    existingPositions: 'adopt',
  });
  for (const { name } of venues) await paper.call('PATCH', `/venues/${name}`, { use: 'off' });
  await apiFor(companyId).call('PATCH', '/desk/limits', looseLimits);
  return companyId;
}
