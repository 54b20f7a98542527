import type { RuntimeOf } from '#core/agents/runtime.ts';
import { outcomeOf, spawnLocal } from './local.ts';
import type { Assignment } from './runtime.ts';

/** Runs any program. Its last line of output is the run's summary. */
export async function runProcess(
  assignment: Assignment,
  { command, args }: RuntimeOf<'process'>,
): Promise<string> {
  const tree = await spawnLocal(assignment, { command, args });
  tree.stdin.end();
  return outcomeOf(tree, assignment.log);
}
