import { z } from 'zod';
import { formatCash } from '#base/money/index.ts';
import type { InCompany } from '#core/actions/lookup.ts';
import { readDesk, type StoredDesk } from '../desks/desk.ts';
import { readVenues, settingsOf } from '../venues/venue.ts';
import type { Held, StrategyEntry } from './held.ts';
import { sectionSchema } from './read-desk.ts';

async function enrolledEntries({ db, companyId }: InCompany, desk: StoredDesk): Promise<StrategyEntry[]> {
  const enrolled = await db
    .selectFrom('strategies as s')
    .innerJoin('strategyVersions as v', (join) =>
      join
        .onRef('v.companyId', '=', 's.companyId')
        .onRef('v.name', '=', 's.name')
        .onRef('v.version', '=', 's.version'),
    )
    .select(['s.name', 'source', 'declared', 'params'])
    .where((row) => row.and({ 's.companyId': companyId, removed: false }))
    .where('kind', '!=', 'external')
    .execute();
  return enrolled.map(({ name, source, declared, params }) => {
    const { execution, capital } = desk.strategies.find((each) => each.name === name) ?? { capital: 0 };
    const changed = Object.entries(params).filter(([key, value]) => value !== declared[key]?.default);
    return {
      name,
      source: source ?? undefined,
      execution,
      capital: capital === undefined ? undefined : formatCash(capital),
      params: Object.fromEntries(changed),
    };
  });
}

/** A live desk is written as a paper one, since only going live makes a live desk. */
export async function exportDesk(company: InCompany, held: readonly Held[]): Promise<object | undefined> {
  const { db, companyId } = company;
  if (!(await db.selectFrom('desks').select('mode').where('companyId', '=', companyId).executeTakeFirst()))
    return undefined;
  // Before the roster, so that a plug-in which is loaded meanwhile is in one or the other.
  const loading = await db
    .selectFrom('importedPlugIns')
    .select('entry')
    .where('companyId', '=', companyId)
    .execute();
  const desk = await readDesk(company);
  const { source, speed } = desk;
  const entries = [
    ...held.flatMap((each) => ('plugIn' in each ? each.plugIn : [])),
    ...loading.map(({ entry }) => entry),
    ...(await enrolledEntries(company, desk)),
  ];
  const strategies = [...new Map(entries.map((entry) => [entry.name, entry])).values()].toSorted((a, b) =>
    a.name < b.name ? -1 : 1,
  );
  const venues = (await readVenues(company)).map((stored) => {
    const wanted = held.find(
      (each) => 'venue' in each && each.venue === stored.venue && each.endpoint === stored.endpoint,
    );
    return [
      stored.venue,
      { ...settingsOf(stored), ...(wanted && 'use' in wanted && { use: wanted.use }) },
    ] as const;
  });
  return z.encode(sectionSchema, {
    mode: desk.mode === 'replay' ? 'replay' : 'paper',
    ...{ bankroll: desk.bankroll, limits: desk.limits, sizing: desk.sizing },
    strategies: sectionSchema.shape.strategies.parse(strategies),
    venues: Object.fromEntries(venues),
    ...(source.kind === 'practice' && { seed: source.seed, speed }),
    ...(source.kind === 'recordings' && { recordings: [...source.files], map: source.map, speed }),
  });
}
