import { z } from 'zod';

export interface PersonActor {
  readonly kind: 'person';
  readonly id: string;
  readonly name: string;
  /** Runs the instance: creates companies and people. It gives no access to another person's company. */
  readonly operator: boolean;
  /** A model is acting with their token, through a tool. */
  readonly assistant?: boolean;
  /** The assistant came by an OAuth grant, so it may change nothing but tickets. */
  readonly ticketsOnly?: boolean;
}

/** An agent acts only within one of its runs. */
export interface AgentActor {
  readonly kind: 'agent';
  readonly id: string;
  readonly name: string;
  readonly companyId: string;
  readonly role: string;
  readonly standing: 'staff' | 'trial' | 'shadow';
  readonly goalId: string | null;
  readonly runId: string;
  /** How many wakes in a row led to this run. */
  readonly depth: number;
}

export type Caller = PersonActor | AgentActor;

export const actorRefSchema = z
  .object({ kind: z.enum(['person', 'agent', 'system']), id: z.string().nullable(), name: z.string() })
  .meta({ id: 'Actor' });

/** Who did something, as records keep it. */
export type ActorRef = z.output<typeof actorRefSchema>;

export type Actor = Caller | { readonly kind: 'system'; readonly id: null; readonly name: string };

export const systemActor = (name: string): Actor => ({ kind: 'system', id: null, name });

/** For what only a person may do, in an action that agents and assistants can also call. */
export const isInPerson = (actor: Actor): actor is PersonActor & { assistant?: false } =>
  actor.kind === 'person' && !actor.assistant;

export const refOf = ({ kind, id, name }: Actor): ActorRef => ({ kind, id, name });

export const runIdOf = (actor: Actor): string | null => (actor.kind === 'agent' ? actor.runId : null);
