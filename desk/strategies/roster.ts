import { Refusal } from '#base/errors.ts';
import { formatCash, type Cash } from '#base/money/index.ts';
import { refOf } from '#core/actions/actor.ts';
import type { Change } from '#core/actions/change.ts';
import { notFound, type InCompany } from '#core/actions/lookup.ts';
import { readDesk } from '../desks/desk.ts';
import type { Edition } from './edition.ts';
import type { StrategyKind } from './tables.ts';

const STRATEGIES_MAX = 50;

export interface Enrolled {
  readonly name: string;
  readonly kind: StrategyKind;
  readonly version: string;
  /** Set for an external strategy that holds an agent's own forecasts. */
  readonly agentId: string | null;
  readonly fault: string | null;
  readonly removed: boolean;
  readonly weight: number;
}

/** One that was removed too, since its name, versions and forecasts stay. */
export function findEnrolled({ db, companyId }: InCompany, name: string): Promise<Enrolled | undefined> {
  return db
    .selectFrom('strategies')
    .selectAll()
    .where((row) => row.and({ companyId, name }))
    .executeTakeFirst();
}

export async function readEnrolled(company: InCompany, name: string): Promise<Enrolled> {
  const found = await findEnrolled(company, name);
  if (!found || found.removed) throw notFound('strategy on this desk')();
  return found;
}

/** Empty unless that version is a plug-in's. */
export async function readSource(
  { db, companyId }: InCompany,
  name: string,
  version: string,
): Promise<string> {
  const stored = await db
    .selectFrom('strategyVersions')
    .select('source')
    .where((row) => row.and({ companyId, name, version }))
    .executeTakeFirst();
  return stored?.source ?? '';
}

export async function requireRoom({ db, companyId }: InCompany): Promise<void> {
  const { count } = await db
    .selectFrom('strategies')
    .select((row) => row.fn.countAll<number>().as('count'))
    .where((row) => row.and({ companyId, removed: false }))
    .executeTakeFirstOrThrow();
  if (count >= STRATEGIES_MAX)
    throw new Refusal('conflict', `A desk has at most ${STRATEGIES_MAX} strategies. Remove one first.`);
}

/** Makes an edition its strategy's current version, with a clean record unless it already was. */
export async function enrol(change: Change, edition: Edition): Promise<void> {
  const { db, companyId } = change;
  const { name, version, source } = edition;
  const isNew = (await findEnrolled(change, name))?.version !== version;
  const kind: StrategyKind = source === null ? 'built-in' : 'plug-in';
  const state = {
    kind,
    version,
    agentId: null,
    fault: null,
    removed: false,
    ...(isNew && { weight: 1, firstWeight: 1 }),
  };
  await db
    .insertInto('strategies')
    .values({ companyId, name, ...state })
    .onConflict((key) => key.columns(['companyId', 'name']).doUpdateSet(state))
    .execute();
  await storeEdition(change, edition);
}

/** Keeps a version of a strategy that is on the roster, and leaves its current one as it is. */
export async function storeEdition(change: Change, { declared, params, ...edition }: Edition): Promise<void> {
  const { db, companyId } = change;
  const json = {
    declared: JSON.stringify(declared),
    params: JSON.stringify(params),
    author: JSON.stringify(refOf(change.actor)),
  };
  await db
    .insertInto('strategyVersions')
    .values({ companyId, ...edition, ...json })
    .onConflict((key) => key.doNothing())
    .execute();
}

/** Zero sends it back to shadow. The caller has locked the desk. Gives whether anything changed. */
export async function setCapital(change: Change, name: string, capital: Cash): Promise<boolean> {
  const before = (await readDesk(change)).strategies;
  const entry = before.find((each) => each.name === name);
  if (capital === (entry ? entry.capital : 0)) return false;
  const others = before.filter((each) => each !== entry);
  const after = capital === 0 ? others : [...others, { name, execution: 'take', ...entry, capital }];
  await change.db
    .updateTable('desks')
    .set({ strategies: JSON.stringify(after) })
    .where('companyId', '=', change.companyId)
    .execute();
  change.touch('desk');
  return true;
}

/** For when capital goes as a consequence of another change, which the trail must show by itself. */
export async function withdrawCapital(change: Change, name: string, reason: string): Promise<void> {
  if (!(await setCapital(change, name, 0))) return;
  change.record('strategies.setCapital', {
    subject: `strategy:${name}`,
    data: { name, capital: formatCash(0), reason },
  });
}
