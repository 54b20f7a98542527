import type { RuntimeOf } from '#core/agents/runtime.ts';
import type { Assignment } from './runtime.ts';

export function runClaudeCode(_assignment: Assignment, runtime: RuntimeOf<'claude-code'>): Promise<string> {
  return Promise.reject(new Error(`The runtime ${runtime.kind} is not available.`));
}
