import type { Core } from '../core.ts';
import type { AnyAction } from './action.ts';
import type { Caller } from './actor.ts';
import { can } from './permissions.ts';

/** What every agent needs to work a ticket and find its place in the company. */
const BASIC_TOOLS = new Set([
  'agents.list',
  'goals.list',
  'goals.create',
  'goals.update',
  'tickets.list',
  'tickets.get',
  'tickets.create',
  'tickets.update',
  'tickets.checkOut',
  'tickets.listComments',
  'tickets.comment',
]);

/**
 * Whether a model that acts as this caller is given the action, permission aside. A model that holds a person's
 * token is still no person: of the changes that are kept from every agent, it may only wake, pause and resume one.
 */
export function isOffered({ registry }: Core, caller: Caller, action: AnyAction): boolean {
  const { access, name } = action;
  if (typeof access === 'string') return false;
  if (caller.kind === 'person')
    return action.kind === 'query' || access.agents !== 'never' || access === can.steerAgents;
  const ofRole = registry.roles.get(caller.role)?.tools ?? [];
  return action.tool === true || BASIC_TOOLS.has(name) || ofRole.includes(name);
}
