import path from 'node:path';

import { Refusal } from '#base/errors.ts';
import type { PersonActor } from '#core/actions/actor.ts';
import { perform } from '#core/actions/perform.ts';
import type { Core } from '#core/core.ts';
import { importTemplate } from '#core/templates/import.ts';
import { loadBundled } from '#core/templates/sources.ts';
import { updateDesk } from '#desk/desks/actions.ts';
import type { FeedSource } from '#desk/desks/desk.ts';
import { FUND_TEMPLATE, withMarkets, type MarketChoice } from './market-choice.ts';

async function importFund(core: Core, caller: PersonActor, choice: MarketChoice): Promise<string[]> {
  const template = withMarkets(await loadBundled(FUND_TEMPLATE), choice);
  const recording = choice.replay?.[0];
  const [suffix, markets] = choice.paper
    ? [' (paper)', "the venues' live prices"]
    : recording === undefined
      ? ['', 'generated practice markets']
      : [` (${path.basename(recording).slice(0, 100)})`, 'the recording'];
  const name = String(template.name) + suffix;
  const { warnings } = await perform(core, importTemplate, { caller, input: { template, name } });
  return [
    `Imported "${name}". It trades ${markets}, with no real money.`,
    ...warnings.map((warning) => `warning: ${warning}`),
  ];
}

/** What tells one `--replay` from another. Asking for it also refuses, early, a recording that cannot be used. */
export async function identifyReplay({ replay, map }: MarketChoice): Promise<string | undefined> {
  if (map && !replay) throw new Refusal('invalid_input', '--map is for the files of --replay.');
  if (replay === undefined) return undefined;
  const { fingerprintOf, inspectRecordings } = await import('#connectors/recordings/index.ts');
  const { files } = await inspectRecordings(replay, { map });
  return replayOf({ kind: 'recordings', files, map, fingerprint: await fingerprintOf(files) });
}

function replayOf(source: FeedSource): string | undefined {
  if (source.kind !== 'recordings') return undefined;
  const mapped = Object.entries(source.map ?? {}).map((entry) => entry.join('='));
  return [...source.files, source.fingerprint, ...mapped.toSorted()].join();
}

/**
 * The first start imports the fund, and so does one that asks for markets which no desk has yet.
 * Any other start carries on. Gives notes for the operator.
 */
export async function ensureFund(
  core: Core,
  caller: PersonActor,
  choice: MarketChoice,
  replay: string | undefined,
): Promise<string[]> {
  const companies = await core.db
    .selectFrom('companies')
    .leftJoin('desks', 'desks.companyId', 'companies.id')
    .select(['id', 'name', 'mode', 'source', 'feed'])
    .orderBy('id', 'desc')
    .execute();
  const desks = companies.filter(({ source }) => source !== null);
  const isChosen = choice.paper === true || replay !== undefined;
  const fund = desks.find(
    ({ mode, source }) => !isChosen || (choice.paper ? mode === 'paper' : replayOf(source!) === replay),
  );
  if (!fund) return isChosen || companies.length === 0 ? importFund(core, caller, choice) : [];

  if (choice.speed !== undefined) {
    await perform(core, updateDesk, { caller, companyId: fund.id, input: { speed: choice.speed } });
  }
  return fund.feed === 'ended'
    ? [
        `"${fund.name}" has played its recording to the end. For a new fund: vigil import ${FUND_TEMPLATE} [--replay PATH]`,
      ]
    : [`"${fund.name}" carries on from where it stopped.`];
}
