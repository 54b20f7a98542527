import type { RuntimeOf } from '#core/agents/runtime.ts';
import { briefingFor, briefingText } from '#core/briefing/briefing.ts';
import { outcomeOf, spawnLocal } from './local.ts';
import type { Assignment } from './runtime.ts';

/** Runs any program. Its last line of output is the run's summary. */
export async function runProcess(
  assignment: Assignment,
  { command, args }: RuntimeOf<'process'>,
): Promise<string> {
  const briefing = briefingText(await briefingFor(assignment.core, assignment.run));
  const tree = await spawnLocal(assignment, { command, args, briefing });
  tree.stdin.end();
  return outcomeOf(tree, assignment.log);
}
