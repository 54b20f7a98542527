import { randomBytes } from 'node:crypto';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { codeOf } from '#base/errors.ts';
import type { PersonActor } from '#core/actions/actor.ts';
import { makeChange } from '#core/actions/change.ts';
import type { Core } from '#core/core.ts';
import { startUp } from '#core/people/people.ts';
import { fillInputs } from '#core/templates/inputs.ts';
import { loadBundled } from '#core/templates/sources.ts';
import { readTemplate } from '#core/templates/template.ts';
import { openLiveCompany } from '#desk/desks/go-live.ts';
import { readDeskSection } from '#desk/templates/read-desk.ts';
import { reconnectEngine } from '#desk/venues/actions.ts';
import { readKey } from '#desk/venues/keys.ts';
import { venues } from '#markets/venues.ts';
import { startSimulators, type SimulatedVenues } from './simulators.ts';
import { FUND_TEMPLATE } from './market-choice.ts';

const NAME = 'Prediction Market Fund (simulated)';

/** The same path by which a person goes live, with the simulators' addresses and keys. */
async function openFund(core: Core, operator: PersonActor, simulated: SimulatedVenues): Promise<string> {
  const document = fillInputs(await loadBundled(FUND_TEMPLATE));
  const settings = venues.map(
    (venue) =>
      [venue, { endpoint: simulated[venue].url, simulated: true, filters: [{ marketsMax: 50 }] }] as const,
  );
  const { desk } = await readDeskSection({
    ...(document.desk as object),
    mode: 'paper',
    venues: Object.fromEntries(settings),
  });
  const { keyId, privateKey } = simulated.kalshi;
  const keys = new Map([
    ['kalshi', await readKey('kalshi', { keyId, privateKey })],
    ['polymarket', await readKey('polymarket', { privateKey: randomBytes(32).toString('hex') })],
  ] as const);
  const template = { ...readTemplate(document, [...core.registry.templateSections.keys()]), name: NAME };
  return (await openLiveCompany(core, operator, { template, desk, keys, existingPositions: 'adopt' }))
    .companyId;
}

/** The simulators take free ports, which differ from one start to the next. */
function repointFund(core: Core, companyId: string, simulated: SimulatedVenues): Promise<void> {
  return makeChange(core, companyId, startUp, async (change) => {
    await reconnectEngine(change);
    for (const venue of venues) {
      const endpoint = simulated[venue].url;
      await change.db
        .updateTable('deskVenues')
        .set({ endpoint })
        .where((row) => row.and({ companyId, venue, simulated: true }))
        .execute();
      change.record('venues.update', { subject: `venue:${venue}`, data: { endpoint } });
    }
  });
}

async function findFund({ db }: Core, file: string): Promise<string | undefined> {
  const noted = await readFile(file, 'utf8').catch((error: unknown) => {
    if (codeOf(error) === 'ENOENT') return '';
    throw error;
  });
  const desks = await db.selectFrom('desks').select('companyId').where('mode', '=', 'live').execute();
  return desks.find(({ companyId }) => companyId === noted.trim())?.companyId;
}

/** Starts the simulators when asked to, or when an earlier start left a fund that trades on them. Gives notes. */
export async function startSimulatedFund(
  stack: AsyncDisposableStack,
  core: Core,
  operator: PersonActor,
  { dataDir, sim, empty }: { dataDir: string; sim?: boolean; empty?: boolean },
): Promise<string[]> {
  const folder = path.join(dataDir, 'simulators');
  const fundFile = path.join(folder, 'company-id');
  const companyId = await findFund(core, fundFile);
  if (!sim && companyId === undefined) return [];

  await mkdir(folder, { recursive: true, mode: 0o700 });
  const simulated = await startSimulators(stack, { folder });
  if (companyId !== undefined) {
    await repointFund(core, companyId, simulated);
    return [`"${NAME}" carries on, with simulated money.`];
  }
  if (empty) return venues.map((venue) => `The ${venue} simulator is at ${simulated[venue].url}`);
  await writeFile(fundFile, await openFund(core, operator, simulated), { flush: true });
  return [`Imported "${NAME}" as a live desk. Its money is simulated, and every order needs your approval.`];
}
