import type { Core } from '../core.ts';
import type { AnyAction } from './action.ts';
import type { Caller } from './actor.ts';
import { can, type Permission } from './permissions.ts';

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

/** A model that holds a person's token is still no person, so it gets only the changes that are named safe. */
function suitsAssistants(access: Permission): boolean {
  return access === can.steerAgents || (access.assistants === true && access.agents !== 'never');
}

/** Whether a model that acts as this caller is given the action, permission aside. */
export function isOffered({ registry }: Core, caller: Caller, action: AnyAction): boolean {
  const { access, name } = action;
  if (typeof access === 'string') return false;
  if (caller.kind === 'person')
    return (
      action.kind === 'query' || (caller.ticketsOnly ? access === can.writeTickets : suitsAssistants(access))
    );
  const ofRole = registry.roles.get(caller.role)?.tools ?? [];
  return action.tool === true || BASIC_TOOLS.has(name) || ofRole.includes(name);
}
