import { sql } from 'kysely';
import { Refusal } from '#base/errors.ts';
import { newId } from '#base/ids.ts';
import { refOf } from '../actions/actor.ts';
import type { Change } from '../actions/change.ts';
import { requiredText } from '../actions/fields.ts';
import { lockAsCaller } from '../governance/org-chart.ts';
import type { Approval } from './approval.ts';
import { readApproval, requestApproval } from './requests.ts';

const REQUEST_LIFE_MS = 7 * 24 * 60 * 60_000;
export const WAITING_REQUESTS_MAX = 10;
export const DAILY_REQUESTS_MAX = 30;

const dayAgo = sql<Date>`now() - interval '24 hours'`;

/** The field in which an action takes the case for its request. */
export const rationale = requiredText(4_000).describe('Why, for the person who decides.');

export interface BoardRequest extends Pick<Approval, 'kind' | 'summary' | 'terms'> {
  /** What it is about. One request of a kind waits for a subject. Left out, the request is its own subject. */
  readonly subjectId?: string;
  /** The asker's own words. A card shows them apart from the terms. */
  readonly rationale?: string;
  readonly lifeMs?: number;
  /** The agent that Vigil itself asks for, outside a run. No cap applies. */
  readonly asker?: { readonly id: string; readonly name: string };
}

/** An agent cannot bury the board in requests, nor wear it down with one that it has just refused. */
async function checkAsker({ db }: Change, askerId: string, { kind, terms }: BoardRequest): Promise<void> {
  const { standing } = await db
    .selectFrom('agents')
    .select('standing')
    .where('id', '=', askerId)
    .executeTakeFirstOrThrow();
  if (standing !== 'staff')
    throw new Refusal('forbidden', 'An agent may ask the board only once it is hired.');
  const recent = await db
    .selectFrom('approvals')
    .select(['status', 'reason'])
    .select((row) => row('createdAt', '>', dayAgo).as('isToday'))
    .select(sql<boolean>`kind = ${kind} and terms = ${JSON.stringify(terms)}::jsonb`.as('isSame'))
    .where('askerId', '=', askerId)
    .where((row) => row('status', '=', 'pending').or('createdAt', '>', dayAgo).or('decidedAt', '>', dayAgo))
    .execute();

  const same = recent.find(({ isSame, status }) => isSame && (status === 'pending' || status === 'rejected'));
  if (same?.status === 'pending') throw alreadyWaiting();
  if (same) throw new Refusal('conflict', `The board rejected this less than a day ago: ${same.reason}`);
  if (recent.filter(({ status }) => status === 'pending').length >= WAITING_REQUESTS_MAX) {
    throw new Refusal('too_many', `An agent may have ${WAITING_REQUESTS_MAX} requests waiting at once.`);
  }
  if (recent.filter(({ isToday }) => isToday).length >= DAILY_REQUESTS_MAX) {
    throw new Refusal('too_many', `An agent may make ${DAILY_REQUESTS_MAX} requests in 24 hours.`);
  }
}

const alreadyWaiting = (): Refusal =>
  new Refusal('conflict', 'A request about this is already waiting for the board.');

/**
 * Puts a request to the board. When an agent asks, approval wakes it, and any other end leaves it asleep until
 * its next briefing. It takes the company's lock, so take that first if you take others.
 */
export async function askBoard(change: Change, { asker, ...request }: BoardRequest): Promise<Approval> {
  const { actor } = change;
  await lockAsCaller(change);
  if (actor.kind === 'agent') await checkAsker(change, actor.id, request);
  const id = newId();
  const { subjectId = id, lifeMs = REQUEST_LIFE_MS } = request;
  const requestedBy = asker ? { kind: 'agent' as const, id: asker.id, name: asker.name } : refOf(actor);
  const askerId = requestedBy.kind === 'agent' ? requestedBy.id : null;
  const isNew = await requestApproval(change, { ...request, id, subjectId, lifeMs, requestedBy, askerId });
  if (!isNew) throw alreadyWaiting();
  return readApproval(change, { id });
}

/** For `onApproved`: a refusal met while carrying out the terms means that the company has changed since. */
export async function asAsked(carryOut: () => Promise<unknown>): Promise<void> {
  try {
    await carryOut();
  } catch (error) {
    if (!(error instanceof Refusal) || error.code === 'forbidden') throw error;
    const why = error.message.replace(/\.?$/, '.');
    throw new Refusal('conflict', `This can no longer be done as it was asked, so reject it. ${why}`);
  }
}
