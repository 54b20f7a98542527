import type { RuntimeOf } from '#core/agents/runtime.ts';
import type { Assignment } from './runtime.ts';

export function runAcp(_assignment: Assignment, runtime: RuntimeOf<'acp'>): Promise<string> {
  return Promise.reject(new Error(`The runtime ${runtime.kind} is not available.`));
}
