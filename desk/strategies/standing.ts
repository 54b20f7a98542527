import { Refusal } from '#base/errors.ts';
import type { Caller } from '#core/actions/actor.ts';
import { accessLevelOf } from '#core/actions/authorize.ts';
import type { Change } from '#core/actions/change.ts';
import { readDesk } from '../desks/desk.ts';
import { holderFor, requireOwn } from './agents-own.ts';
import { builtInNames } from './edition.ts';
import { findEnrolled, requireRoom, type Enrolled } from './roster.ts';

export interface Standing {
  /** What it says now is scored, and never traded. */
  readonly shadow: boolean;
  /** The share of its lean from the market's price that the desk believes. */
  readonly weight: number;
}

const runners = new WeakSet<Caller>();

/** The caller, as it passes on what a strategy's own code has just said. No request can claim to be that. */
export function asRunner(caller: Caller): Caller {
  const runner = { ...caller };
  runners.add(runner);
  return runner;
}

const nameTaken = (name: string): Refusal =>
  new Refusal(
    'conflict',
    `strategy: "${name}" names a strategy that Vigil runs itself. Choose another name.`,
  );

const isCandidate = (caller: Caller): boolean => caller.kind === 'agent' && caller.standing !== 'staff';

/** An agent's own judgement, or a model outside Vigil, joins the desk, in shadow, with its first forecast. */
async function noteExternal(
  change: Change<Caller>,
  name: string,
  version: string,
  before: Enrolled | undefined,
): Promise<void> {
  const joins = !before || before.removed;
  const { actor } = change;
  if (!joins && (before.version === version || isCandidate(actor))) return;
  if (joins) await requireRoom(change);
  const agentId = !joins ? before.agentId : actor.kind === 'agent' ? await holderFor(change, actor) : null;
  await change.db
    .insertInto('strategies')
    .values({ companyId: change.companyId, name, kind: 'external', version, agentId })
    .onConflict((key) => key.columns(['companyId', 'name']).doUpdateSet({ version, removed: false }))
    .execute();
  if (joins)
    change.record('strategies.add', {
      subject: `strategy:${name}`,
      data: { name, version, kind: 'external' },
    });
}

/** How the desk takes a forecast or a basket that is posted under a strategy's name. */
export async function standingOf(change: Change<Caller>, name: string, version: string): Promise<Standing> {
  const { actor } = change;
  const isTraded =
    !isCandidate(actor) && (await readDesk(change)).strategies.some((each) => each.name === name);
  const enrolled = await findEnrolled(change, name);
  if (!enrolled && builtInNames.includes(name)) throw nameTaken(name);
  if (!enrolled || enrolled.kind === 'external') {
    if (enrolled && actor.kind === 'agent') await requireOwn(change, actor, enrolled);
    else if (enrolled?.agentId)
      throw new Refusal(
        'conflict',
        `strategy: "${name}" holds an agent's own forecasts. Choose another name.`,
      );
    await noteExternal(change, name, version, enrolled);
    return { shadow: !isTraded, weight: enrolled?.weight ?? 1 };
  }
  // Otherwise a quant or an agent could trade on the capital that was given to other code.
  const mayUseName =
    runners.has(actor) || (actor.kind === 'person' && (await accessLevelOf(change, actor.id)) === 'owner');
  if (!mayUseName) throw nameTaken(name);
  return { shadow: !isTraded || version !== enrolled.version, weight: enrolled.weight };
}
