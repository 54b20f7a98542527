import type { RuntimeOf } from '#core/agents/runtime.ts';
import type { Assignment } from './runtime.ts';

export function runHttp(_assignment: Assignment, runtime: RuntimeOf<'http'>): Promise<string> {
  return Promise.reject(new Error(`The runtime ${runtime.kind} is not available.`));
}
