import type { Log } from '#base/log.ts';
import { connectVenue, type VenueAccess } from '#connectors/connect.ts';
import type { VenueConnection, VenueListener } from '#connectors/venue/connection.ts';
import type { Core } from '#core/core.ts';
import { readSecret } from '#core/secrets/secrets.ts';
import type { Venue } from '#markets/venues.ts';
import { keyNameOf, type StoredVenue } from './venue.ts';

export async function accessTo(
  core: Core,
  { companyId, venue, endpoint }: StoredVenue,
): Promise<VenueAccess> {
  const secret = await readSecret({ core, db: core.db, companyId }, keyNameOf(venue));
  return { endpoint, key: secret?.value };
}

export async function connectTo(
  core: Core,
  stored: StoredVenue,
  listener: VenueListener,
): Promise<VenueConnection> {
  return connectVenue(stored.venue, await accessTo(core, stored), listener);
}

/** A connection for a few reads, outside any engine. It must not be used to send an order. */
export async function askVenue<Answer>(
  venue: Venue,
  access: VenueAccess,
  log: Log,
  ask: (connection: VenueConnection) => Promise<Answer>,
  onReport: VenueListener['onReport'] = () => undefined,
): Promise<Answer> {
  const ignore = (): void => undefined;
  const connection = await connectVenue(venue, access, {
    log,
    onMarketEvents: ignore,
    onReport,
    onReconnect: ignore,
  });
  try {
    return await ask(connection);
  } finally {
    await connection.close();
  }
}
