import { sql } from 'kysely';
import { z } from 'zod';
import { describeCash } from '#base/money/index.ts';
import type { Hold, TemplateSection } from '#core/templates/template.ts';
import { venueNames } from '#markets/venues.ts';
import { openDesk, type NewDesk, type NewVenue } from '../desks/open-desk.ts';
import { reconnectEngine } from '../venues/actions.ts';
import { exportDesk } from './export-desk.ts';
import type { Held } from './held.ts';
import { queuePlugIn } from './plug-ins.ts';
import { readDeskSection, sectionSchema } from './read-desk.ts';

const isElsewhere = ({ settings }: NewVenue): boolean =>
  settings.use !== 'off' && URL.canParse(settings.endpoint);

function factsOf({ mode, source, bankroll, roster }: NewDesk): string[] {
  const markets =
    source.kind === 'recordings'
      ? source.files.join(', ')
      : mode === 'paper'
        ? "the venues' live prices"
        : 'generated practice markets';
  const strategies = roster.map(({ name }) => name).join(', ') || 'none';
  return [
    `A desk with ${describeCash(bankroll)} of paper money, on ${markets}.`,
    `Built-in strategies: ${strategies}.`,
  ];
}

export const deskSection: TemplateSection = {
  name: 'desk',
  schema: sectionSchema,
  isPresent: sql`exists (select from desks where company_id = companies.id)`,
  async prepare(given) {
    const { desk, plugIns, warnings } = await readDeskSection(given);
    const addresses = desk.venues.filter(isElsewhere).map(({ venue, settings: { endpoint, use } }): Hold => ({
      summary: `Reach ${venueNames[venue]} at an address that is not its own`,
      shown: endpoint,
      held: { venue, endpoint, use } satisfies Held,
    }));
    const code = plugIns.map((entry): Hold => {
      const capital =
        entry.capital === undefined
          ? "the desk's limit for a strategy as its capital"
          : `${describeCash(entry.capital)} of capital`;
      const [plugIn] = z.encode(sectionSchema.shape.strategies, [entry])!;
      return {
        summary: `Run the strategy ${entry.name}, with ${capital}`,
        shown: entry.source!,
        held: { plugIn: plugIn! } satisfies Held,
      };
    });
    const venues = desk.venues.map((each): NewVenue =>
      isElsewhere(each) ? { ...each, settings: { ...each.settings, use: 'off' } } : each,
    );
    return {
      facts: factsOf(desk),
      warnings,
      holds: [...addresses, ...code],
      apply: (change) => openDesk(change, { ...desk, venues }),
    };
  },
  async release(change, given) {
    const held = given as Held;
    if ('plugIn' in held) return queuePlugIn(change, held.plugIn);
    const { venue, endpoint, use } = held;
    await reconnectEngine(change);
    await change.db
      .updateTable('deskVenues')
      .set({ use })
      .where((row) => row.and({ companyId: change.companyId, venue, endpoint }))
      .execute();
    change.record('venues.update', { subject: `venue:${venue}`, data: { endpoint, use } });
  },
  export: (company, held) => exportDesk(company, held as Held[]),
};
