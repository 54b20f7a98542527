import type { Change } from '#core/actions/change.ts';
import type { InCompany } from '#core/actions/lookup.ts';
import { raiseTicket } from '#core/tickets/ticket.ts';
import { venueNames, venues } from '#markets/venues.ts';
import { currentWording } from './twins.ts';

export async function hasChangedPairs({ db, companyId }: InCompany): Promise<boolean> {
  const changed = await db
    .selectFrom('pairs')
    .select('id')
    .where((row) => row.and({ companyId, status: 'confirmed' }))
    .where('confirmedWording', '!=', currentWording)
    .limit(1)
    .executeTakeFirst();
  return changed !== undefined;
}

const TITLE_SHOWN = 120;

/** Suspends each confirmed pair whose wording has changed, and opens a ticket. Only a person lifts a suspension. */
export async function suspendChangedPairs(change: Change): Promise<void> {
  const { db, companyId } = change;
  const suspended = await db
    .updateTable('pairs')
    .set({ status: 'suspended' })
    .where((row) => row.and({ companyId, status: 'confirmed' }))
    .where('confirmedWording', '!=', currentWording)
    .returning(['id', 'kalshi', 'polymarket', 'confirmedWording', currentWording.as('wording')])
    .execute();

  for (const { id, confirmedWording, wording, ...markets } of suspended) {
    const changed = venues.filter(
      (venue) => JSON.stringify(wording[venue]) !== JSON.stringify(confirmedWording![venue]),
    );
    const cause = `pair:${id}`;
    change.record('pairs.suspend', { subject: cause, data: { ...markets, changed } });
    const ticket = {
      title: `A pair is suspended: ${wording.kalshi.title.slice(0, TITLE_SHOWN).toWellFormed()}`,
      body: [
        `The title or the rules changed at ${changed.map((venue) => venueNames[venue]).join(' and ')} after ${markets.kalshi} and ${markets.polymarket} were confirmed as a pair.`,
        'They are no longer traded as one. What is held in them is still held, and may no longer be a hedge. Read the change on the Pairs page, then confirm the pair again or reject it.',
      ].join('\n\n'),
    };
    await raiseTicket(change, ticket, cause);
  }
}
