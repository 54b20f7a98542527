import { describeCash } from '#base/money/index.ts';
import type { Change } from '#core/actions/change.ts';
import { invalidField } from '#core/actions/validate.ts';
import { Outdated, type SuccessionPart } from '#core/reviews/succession.ts';
import { parametersOrFault } from '#strategies/pricing/parameters.ts';
import type { ParameterValues } from '#strategies/strategy.ts';
import { lockDesk } from '../desks/desk.ts';
import { editionOf, type Edition } from '../strategies/edition.ts';
import { enrol, findEnrolled, storeEdition } from '../strategies/roster.ts';
import { showStrategy } from '../strategies/view.ts';

function readEdition({ db, companyId }: Change, name: string, version: string): Promise<Edition> {
  return db
    .selectFrom('strategyVersions')
    .select(['name', 'version', 'source', 'declared', 'params'])
    .where((row) => row.and({ companyId, name, version }))
    .executeTakeFirstOrThrow();
}

async function retune(change: Change, name: string, given: ParameterValues): Promise<[Edition, Edition]> {
  const field = `parameters.${name}`;
  const enrolled = await findEnrolled(change, name);
  if (!enrolled || enrolled.removed || enrolled.kind === 'external')
    throw invalidField(field, 'is not a strategy that this desk runs');
  if ((await showStrategy(change, name)).capital === 0)
    throw invalidField(field, 'has no capital, so it is no part of the record');

  const before = await readEdition(change, name, enrolled.version);
  const params = parametersOrFault(before.declared, { ...before.params, ...given });
  if (typeof params === 'string') throw invalidField(field, params);
  // A version is its label, if it has one, and then a digest unless it is built in and unchanged.
  const [first, digest] = before.version.split('+');
  const label = digest !== undefined || before.source === null ? first : undefined;
  const after = editionOf({ name, version: label, params: before.declared }, before.source, params, field);
  if (after.version === before.version) throw invalidField(field, 'changes nothing');
  return [before, after];
}

const changedSince = (name: string): string => `The strategy ${name} has changed since the shadow began.`;

async function describeRetuning(change: Change, name: string, from: string, to: string): Promise<string> {
  const { version, removed } = (await findEnrolled(change, name))!;
  if (removed || version !== from) throw new Outdated(changedSince(name));
  const [before, after] = [await readEdition(change, name, from), await readEdition(change, name, to)];
  const changes = Object.entries(after.params)
    .filter(([key, value]) => value !== before.params[key])
    .map(([key, value]) => `${key} ${before.params[key]} to ${value}`);
  const { capital } = await showStrategy(change, name);
  return `The strategy ${name} changes ${changes.join(', ')}, and keeps its capital of ${describeCash(capital)}.`;
}

/** A company with no desk can have a quant too, which then has no strategies. */
async function lockAnyDesk(change: Change): Promise<boolean> {
  const { db, companyId } = change;
  const desk = await db
    .selectFrom('desks')
    .select('companyId')
    .where('companyId', '=', companyId)
    .executeTakeFirst();
  if (desk) await lockDesk(change);
  return desk !== undefined;
}

export const strategySuccession: SuccessionPart = {
  async tune(change, successor, parameters) {
    await lockDesk(change);
    const pair = {
      companyId: change.companyId,
      successorId: successor.id,
      incumbentId: successor.succeedsId!,
    };
    for (const [name, given] of Object.entries(parameters)) {
      const [before, after] = await retune(change, name, given);
      await storeEdition(change, after);
      await change.db
        .insertInto('successorVersions')
        .values({ ...pair, name, version: after.version, versionBefore: before.version })
        .execute();
    }
  },

  async whyOutdated(company, successorId) {
    const tuned = company.db
      .selectFrom('successorVersions')
      .selectAll()
      .where('successorId', '=', successorId);
    for (const { name, versionBefore } of await tuned.orderBy('name').execute()) {
      const { version, removed } = (await findEnrolled(company, name))!;
      if (removed || version !== versionBefore) return changedSince(name);
    }
    return undefined;
  },
  async effects(change, incumbent, successor) {
    if (!(await lockAnyDesk(change))) return [];
    const { db, companyId } = change;
    const effects: string[] = [];
    const tuned = db.selectFrom('successorVersions').selectAll().where('successorId', '=', successor.id);
    for (const { name, versionBefore, version } of await tuned.orderBy('name').execute())
      effects.push(await describeRetuning(change, name, versionBefore, version));

    const held = db
      .selectFrom('strategies')
      .select('name')
      .where((row) => row.and({ companyId, agentId: incumbent.id, removed: false }));
    for (const { name } of await held.orderBy('name').execute()) {
      const { capital } = await showStrategy(change, name);
      const funding =
        capital === 0 ? 'which has no capital' : `and trades on its capital of ${describeCash(capital)}`;
      effects.push(`${successor.name} takes over the strategy ${name}, ${funding}.`);
    }
    return effects;
  },
};

/** For a swap, and with the two the other way round for its undoing. Capital stays with each strategy's name. */
export async function handOverStrategies(change: Change, fromId: string, toId: string): Promise<void> {
  if (!(await lockAnyDesk(change))) return;
  const { db, companyId } = change;
  const held = await db
    .updateTable('strategies')
    .set({ agentId: toId, weight: 1, firstWeight: 1 })
    .where((row) => row.and({ companyId, agentId: fromId }))
    .returning('name')
    .execute();
  for (const { name } of held)
    change.record('strategies.handOver', { subject: `strategy:${name}`, data: { name, agentId: toId } });

  const tuned = await db
    .selectFrom('successorVersions')
    .selectAll()
    .where('successorId', 'in', [fromId, toId])
    .where('incumbentId', 'in', [fromId, toId])
    .execute();
  for (const { name, successorId, version, versionBefore } of tuned) {
    const [from, to] = successorId === toId ? [versionBefore, version] : [version, versionBefore];
    const current = (await findEnrolled(change, name))!;
    // What a person has done with the strategy since then stands.
    if (current.removed || current.version !== from) continue;
    await enrol(change, await readEdition(change, name, to));
    change.record('strategies.handOver', {
      subject: `strategy:${name}`,
      data: { name, agentId: toId, version: to },
    });
  }
}
