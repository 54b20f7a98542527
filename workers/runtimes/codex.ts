import type { RuntimeOf } from '#core/agents/runtime.ts';
import type { Assignment } from './runtime.ts';

export function runCodex(_assignment: Assignment, runtime: RuntimeOf<'codex'>): Promise<string> {
  return Promise.reject(new Error(`The runtime ${runtime.kind} is not available.`));
}
