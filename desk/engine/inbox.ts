import type { RawBuilder } from 'kysely';
import { notification } from '#base/database/notifications.ts';
import { newId } from '#base/ids.ts';
import type { Price, Size } from '#base/money/index.ts';
import type { InCompany } from '#core/actions/lookup.ts';
import type { Venue } from '#markets/venues.ts';
import type { StatedReason } from '../proposals/proposal.ts';
import type { BasketMessage } from './baskets/basket-keeper.ts';
import type { BetMessage } from './bet-clerk.ts';
import type { Difference } from './live/differences.ts';

/** What reaches the engine besides proposals. Whoever writes one has already audited it. */
export type Message =
  | BasketMessage
  | BetMessage
  | { readonly kind: 'approved'; readonly proposalId: string; readonly size: Size; readonly price: Price }
  | { readonly kind: 'dropped'; readonly proposalId: string; readonly denial: StatedReason }
  | { readonly kind: 'cancel' | 'absent'; readonly orderId: string; readonly reason: string }
  | {
      readonly kind: 'venue-is-right';
      readonly venue: Venue;
      readonly differences: readonly Difference[];
      readonly isTransfer: boolean;
    }
  | { readonly kind: 'agent-stopped'; readonly agentId: string }
  | { readonly kind: 'halted' | 'tightened' | 'paused' | 'resumed' };

export const inboxTopicOf = (companyId: string): string => `inbox:${companyId}`;

/** Carries the ids of the proposals that a batch has judged. */
export const verdictTopicOf = (companyId: string): string => `verdicts:${companyId}`;

/** For the `returning` clause of the statement that adds an inbox row, which saves a round trip. */
export const ringEngine = (companyId: string): RawBuilder<unknown> => notification(inboxTopicOf(companyId));

export async function tellEngine({ db, companyId }: InCompany, message: Message): Promise<void> {
  await db
    .insertInto('deskInbox')
    .values({ id: newId(), companyId, message: JSON.stringify(message) })
    .returning(ringEngine(companyId).as('rung'))
    .execute();
}
