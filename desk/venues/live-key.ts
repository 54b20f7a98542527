import type { LiveKeyCheck } from '#core/workspaces/live-key-check.ts';
import { venues } from '#markets/venues.ts';
import { keyNameOf } from './venue.ts';

export const liveVenueKey: LiveKeyCheck = {
  name: 'venue',
  async isHeld(db) {
    const keys = await db
      .selectFrom('secrets')
      .innerJoin('deskVenues', 'deskVenues.companyId', 'secrets.companyId')
      .select(['name', 'venue'])
      .where('name', 'in', venues.map(keyNameOf))
      .where('simulated', '=', false)
      .execute();
    return keys.some(({ name, venue }) => name === keyNameOf(venue));
  },
};
