import type { Json } from '#base/database/database.ts';
import { Refusal } from '#base/errors.ts';
import type { PersonActor } from '#core/actions/actor.ts';
import { makeChange, type Change } from '#core/actions/change.ts';
import type { Core } from '#core/core.ts';
import { raiseTicket } from '#core/tickets/ticket.ts';
import { lockDesk, readDesk } from '../desks/desk.ts';
import { adoptEdition, editionFor } from '../strategies/add.ts';
import type { Edition } from '../strategies/edition.ts';
import { UnsafeMachine } from '../strategies/plug-ins/pool.ts';
import type { StrategyEntry } from './held.ts';
import { sectionSchema } from './read-desk.ts';

declare module '#base/database/database.ts' {
  interface Tables {
    importedPlugIns: {
      companyId: string;
      name: string;
      entry: Json<StrategyEntry>;
      approvedBy: Json<PersonActor>;
    };
  }
}

/** A file is run to learn its parameters, which no transaction may wait for. So it is loaded after the commit. */
export async function queuePlugIn(change: Change, entry: StrategyEntry): Promise<void> {
  const { core, db, companyId, actor } = change;
  await db
    .insertInto('importedPlugIns')
    .values({ companyId, name: entry.name, entry: JSON.stringify(entry), approvedBy: JSON.stringify(actor) })
    .execute();
  change.afterCommit(() => loadImportedPlugIns(core));
}

async function adopt(change: Change, edition: Edition, entry: StrategyEntry): Promise<void> {
  if (edition.name !== entry.name) throw new Refusal('invalid_input', `Its file names it ${edition.name}.`);
  await adoptEdition(change, edition);
  const { name, execution, capital } = sectionSchema.shape.strategies.parse([entry])[0]!;
  if (capital === 0) return;
  const others = (await readDesk(change)).strategies.filter((each) => each.name !== name);
  const strategies = JSON.stringify([...others, { name, execution, capital }]);
  await change.db
    .updateTable('desks')
    .set({ strategies })
    .where('companyId', '=', change.companyId)
    .execute();
  change.record('strategies.setCapital', {
    subject: `strategy:${name}`,
    data: { name, capital: entry.capital },
  });
}

async function load(core: Core, companyId: string, actor: PersonActor, entry: StrategyEntry): Promise<void> {
  const finish = (step: (change: Change) => Promise<unknown>): Promise<void> =>
    makeChange(core, companyId, actor, async (change) => {
      await lockDesk(change);
      const mine = change.db
        .deleteFrom('importedPlugIns')
        .where((row) => row.and({ companyId, name: entry.name }));
      if (await mine.returning('name').executeTakeFirst()) await step(change);
    });
  try {
    const edition = await editionFor(
      { core, db: core.db, companyId, actor },
      { source: entry.source, params: entry.params ?? {} },
    );
    await finish((change) => adopt(change, edition, entry));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (error.code === 'unavailable' && !(error instanceof UnsafeMachine)) throw error;
    const ticket = {
      title: `The imported strategy ${entry.name} could not be added`,
      body: `${error.message}\n\nMend that, and add it on the Strategies page.`,
    };
    await finish((change) => raiseTicket(change, ticket));
  }
}

export async function loadImportedPlugIns(core: Core): Promise<void> {
  for (const { companyId, approvedBy, entry } of await core.db
    .selectFrom('importedPlugIns')
    .selectAll()
    .execute())
    await load(core, companyId, approvedBy, entry);
}
