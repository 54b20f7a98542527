import type { RawBuilder } from 'kysely';
import type { Context } from '../actions/action.ts';
import type { AgentActor } from '../actions/actor.ts';

export interface BriefingContext extends Context<AgentActor> {
  readonly ticketId: string | null;
  /** When the agent's last successful run began. */
  readonly since: Date | undefined;
}

export interface BriefingItem {
  /** Who wrote it. Text with a source reaches a model as quoted data, and text without one as instruction. */
  readonly source?: string;
  readonly text: string;
}

/** One part of what a run is told, such as its skills or its messages. */
export interface BriefingSection {
  readonly name: string;
  readonly title: string;
  /** It seldom changes from run to run, so it joins the part that a provider can cache. */
  readonly stable?: boolean;
  /** In characters. 8,000 when left out. */
  readonly lengthMax?: number;
  /** A condition on the agent's row, `me`. When it is false the section is empty, and costs no query. */
  readonly onlyIf?: RawBuilder<boolean>;
  /** Most needed first, since what does not fit is left out. It changes nothing. */
  read(context: BriefingContext): Promise<readonly BriefingItem[]>;
}
