import type { z } from 'zod';
import type { Action, Context } from '../actions/action.ts';
import type { AgentActor } from '../actions/actor.ts';
import type { Change } from '../actions/change.ts';
import type { Permission } from '../actions/permissions.ts';
import type { Registry } from '../registry.ts';
import type { SuccessionPart } from '../reviews/succession.ts';
import type { WakeReason } from '../runs/run.ts';

const GENERAL_QUEUE = 'general';

/** What built-in code is given. Like any other agent, it sees and changes the company only through actions. */
export interface BuiltinRun {
  readonly agentId: string;
  readonly wakes: readonly WakeReason[];
  readonly call: <Input extends z.ZodObject, Output extends z.ZodType>(
    action: Action<Input, Output>,
    input: z.input<Input>,
  ) => Promise<z.output<Output>>;
  readonly log: (line: string) => void;
}

export interface Role {
  readonly name: string;
  /** A queue of its own keeps slow work in other roles from delaying it. */
  readonly queue?: string;
  /** Beyond those that every agent has. */
  readonly permissions: readonly Permission[];
  /** Does one run's work, and sums it up in a line. */
  readonly builtin: (run: BuiltinRun) => Promise<string>;
  /** The part of its work that needs no judgement. Under any runtime but `builtin` it runs first, and costs nothing. */
  readonly routine?: (run: BuiltinRun) => Promise<void>;
  /** A distribution's actions that a model in this role is offered, beside the core's. Each is paid for in every call. */
  readonly tools?: readonly string[];
  /** Whether a heartbeat has anything for it to do that its run at `since` did not see. */
  readonly hasWork?: (context: Context<AgentActor>, since: Date | undefined) => Promise<boolean>;
  /** How many paid runs in a row without a result pause it. Higher than 5 for a role that often rightly does nothing. */
  readonly unproductiveRunsMax?: number;
  /** When an agent in this role is paused or fired. */
  readonly onStop?: (change: Change, agentId: string) => Promise<void>;
  /** When a successor takes over from an agent in this role, and again the other way round if that is undone. */
  readonly onReplace?: (change: Change, fromId: string, toId: string) => Promise<void>;
  readonly succession?: SuccessionPart;
}

export function queueOf(registry: Registry, role: string): string {
  return registry.roles.get(role)?.queue ?? GENERAL_QUEUE;
}

export function allQueues(registry: Registry): string[] {
  return [...new Set([GENERAL_QUEUE, ...[...registry.roles.keys()].map((role) => queueOf(registry, role))])];
}
