import { Refusal } from '#base/errors.ts';
import type { Agent } from '#core/agents/agent.ts';
import type { BuiltinRun } from '#core/agents/roles.ts';
import { createReview, listDueSteps } from '#core/reviews/actions.ts';
import type { Step } from '#core/reviews/due.ts';
import { startSuccession } from '#core/reviews/start.ts';
import { Outdated, type Parameters } from '#core/reviews/succession.ts';
import { askToSwap, endSuccession } from '#core/reviews/swap.ts';
import { diagnoseForecasts } from '#desk/reviews/diagnose.ts';
import { brierGain } from '#desk/reviews/measures.ts';
import { listStrategies } from '#desk/strategies/actions.ts';
import { dampen, describeHabit, rewrite } from './ceo-remedy.ts';
import { everyItem } from './reading.ts';

type Remedy = { diagnosis: string } & ({ jobDescription: string } | { parameters: Parameters });

async function remedyFor(run: BuiltinRun, agent: Agent): Promise<Remedy | undefined> {
  const { strategies } = await run.call(diagnoseForecasts, { agentId: agent.id });
  const losing = strategies.filter((habit) => habit.brierGain < 0).toSorted((a, b) => b.events - a.events);
  if (losing.length === 0) return undefined;
  const diagnosis = losing.slice(0, 10).map(describeHabit).join(' ');
  if (agent.runtime.kind !== 'builtin') return { diagnosis, jobDescription: rewrite(agent, losing[0]!) };
  const parameters = dampen(losing, await everyItem((page) => run.call(listStrategies, page)));
  return Object.keys(parameters).length === 0 ? undefined : { diagnosis, parameters };
}

async function take(
  run: BuiltinRun,
  { step, agent, successionId, measures, evidence }: Step,
): Promise<string> {
  if (step === 'review') {
    const remedy = measures.includes(brierGain.name) ? await remedyFor(run, agent) : undefined;
    if (remedy) await run.call(startSuccession, { agentId: agent.id, ...remedy });
    else await run.call(createReview, { agentId: agent.id });
    const next = remedy ? 'A successor now runs in shadow.' : 'A person should look into it.';
    return `${agent.name} is below standard. ${evidence} ${next}`;
  }
  const id = successionId!;
  let reason = evidence;
  if (step === 'swap') {
    try {
      await run.call(askToSwap, { id });
      return `Asked the board to replace ${agent.name}. ${evidence}`;
    } catch (error) {
      if (!(error instanceof Outdated)) throw error;
      reason = error.message;
    }
  }
  await run.call(endSuccession, { id, reason });
  return `Ended the shadow of ${agent.name}. ${reason}`;
}

/** Takes each step that the records call for, and gives a line on each. One that is refused stops no other. */
export async function reviewStaff(run: BuiltinRun): Promise<string[]> {
  const { items: steps } = await run.call(listDueSteps, {});
  const lines: string[] = [];
  for (const step of steps) {
    const line = await take(run, step).catch((error: unknown) => {
      if (!(error instanceof Refusal) || error.code === 'unauthenticated') throw error;
      return `Could not act on the record of ${step.agent.name}: ${error.message}`;
    });
    run.log(line);
    lines.push(line);
  }
  return lines;
}
