import type { z } from 'zod';
import type { Venue } from '#markets/venues.ts';
import type { VenueUse } from '../venues/venue.ts';
import type { sectionSchema } from './read-desk.ts';

/** As a template writes it. */
export type StrategyEntry = NonNullable<z.input<typeof sectionSchema>['strategies']>[number];

/** What an import leaves off until it is approved. */
export type Held =
  | { readonly plugIn: StrategyEntry }
  | { readonly venue: Venue; readonly endpoint: string; readonly use: VenueUse };
