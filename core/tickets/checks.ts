import { isDeepStrictEqual } from 'node:util';
import { Refusal } from '#base/errors.ts';
import { isInPerson } from '../actions/actor.ts';
import { accessLevelOf, requireLevel } from '../actions/authorize.ts';
import type { Change } from '../actions/change.ts';
import { can } from '../actions/permissions.ts';
import type { Ticket } from './ticket.ts';

const hasChecks = ({ needsReview, verifier }: Ticket): boolean => needsReview || verifier !== null;

/** A verifier runs on the machine that all companies share, so it takes what setting an agent's command takes. */
export async function checkMaySetVerifier(change: Change): Promise<void> {
  const { actor } = change;
  if (actor.kind !== 'person' || !actor.operator || !isInPerson(actor)) {
    throw new Refusal('forbidden', "verifier: only the instance's operator may set or remove one");
  }
  requireLevel(await accessLevelOf(change, actor.id), can.manage);
}

/** Closes the ways round a ticket's checks: to remove them, to cancel the ticket, or to change what it asks. */
export async function protectChecks(change: Change, before: Ticket, after: Ticket): Promise<void> {
  const { actor } = change;
  if (!isDeepStrictEqual(after.verifier, before.verifier)) await checkMaySetVerifier(change);
  if (hasChecks(after) && before.createdBy.kind === 'system') {
    throw new Refusal(
      'conflict',
      'Vigil opened this ticket and may need to close it, so it takes no checks.',
    );
  }
  if (!hasChecks(before) || isInPerson(actor)) return;

  const isReworded = after.title !== before.title || after.body !== before.body;
  const dodge =
    (before.needsReview && !after.needsReview && 'waive a review') ||
    (after.status === 'cancelled' &&
      before.status !== 'cancelled' &&
      'cancel a ticket that is to be checked') ||
    (isReworded && 'reword a ticket that is to be checked');
  if (dodge)
    throw new Refusal('forbidden', `Only a person may ${dodge}. Block it, and say why in a comment.`);
}
