import type { Generated } from 'kysely';
import type { NullableJson } from '#base/database/database.ts';
import type { ActorRef } from '#core/actions/actor.ts';
import type { Venue } from '#markets/venues.ts';

export const pairStatuses = ['proposed', 'confirmed', 'suspended', 'rejected'] as const;
export const pairSources = ['matcher', 'recording', 'person'] as const;

/** What a confirmation covers. A close time is left out, as venues move it whenever an event ends early. */
export type PairWording = Record<Venue, { title: string; rules: string }>;

declare module '#base/database/database.ts' {
  interface Tables {
    pairs: {
      id: string;
      companyId: string;
      kalshi: string;
      polymarket: string;
      source: (typeof pairSources)[number];
      status: Generated<(typeof pairStatuses)[number]>;
      inverted: boolean | null;
      confirmedWording: NullableJson<PairWording>;
      decidedBy: NullableJson<ActorRef>;
      decidedAt: Date | null;
      note: Generated<string>;
      createdAt: Generated<Date>;
    };
  }
}
