import { sql } from 'kysely';
import { z } from 'zod';
import type { AgentActor } from '../actions/actor.ts';
import type { Runtime } from '../agents/runtime.ts';
import type { Core } from '../core.ts';
import type { WakeReason } from '../runs/run.ts';
import { readFacts, readTicketFacts } from './facts.ts';
import { layOut, type Part } from './layout.ts';
import { ownParts, standingParts, ticketParts, wakePart } from './parts.ts';

export const briefingSchema = z
  .object({
    instructions: z
      .string()
      .describe('What seldom changes: the rules, its job, the mission, goals and skills.'),
    situation: z.string().describe('What is new: why it woke, its tickets, notes and messages.'),
  })
  .meta({ id: 'Briefing' });

export type Briefing = z.output<typeof briefingSchema>;

interface BriefedRun {
  readonly actor: AgentActor;
  readonly wakes: readonly WakeReason[];
  readonly ticketId: string | null;
}

/** A briefing as one Markdown document. */
export const briefingText = ({ instructions, situation }: Briefing): string =>
  `${instructions}\n\n${situation}\n`;

export async function composeBriefing(core: Core, { actor, wakes, ticketId }: BriefedRun): Promise<Briefing> {
  const { db } = core;
  const all = [...core.registry.briefingSections.values()];
  const facts = await readFacts(
    db,
    actor.id,
    all.map(({ onlyIf = sql<boolean>`true` }) => onlyIf),
  );
  const context = { core, db, companyId: actor.companyId, actor, ticketId, since: facts.since ?? undefined };
  const [focus, ...sections] = await Promise.all([
    ticketId === null ? [] : readTicketFacts(db, ticketId).then((ticket) => ticketParts(ticketId, ticket)),
    ...all.map(async (section, index) => ({
      ...section,
      items: facts.holds[index] ? await section.read(context) : [],
    })),
  ]);
  const registered = (stable: boolean): Part[] =>
    sections.filter((each) => (each.stable ?? false) === stable);
  return {
    instructions: layOut([...standingParts(actor, facts), ...registered(true)]),
    situation: layOut([
      wakePart(wakes, facts.since),
      ...focus,
      ...ownParts(facts, ticketId),
      ...registered(false),
    ]),
  };
}

/** What a run is told. It is kept with the run for people to read, unless the runtime is a script's. */
export async function briefingFor(
  core: Core,
  run: BriefedRun & { readonly runtime: Runtime },
): Promise<Briefing> {
  const briefing = await composeBriefing(core, run);
  if (run.runtime.kind === 'process') return briefing;
  await core.db
    .insertInto('runBriefings')
    .values({ runId: run.actor.runId, ...briefing })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  return briefing;
}
