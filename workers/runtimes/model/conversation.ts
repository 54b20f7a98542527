import type { ModelMessage, SystemModelMessage, ToolResultPart } from 'ai';
import type { Briefing } from '#core/briefing/briefing.ts';

/** In characters, for all that follows the briefing. */
export const CONVERSATION_LENGTH_MAX = 200_000;

const FORGOTTEN = 'This result was dropped to make room. Call the tool again if you still need it.';

/** Anthropic caches a prompt only up to such a mark. The others find the repeated start by themselves. */
const cacheMark = { providerOptions: { anthropic: { cacheControl: { type: 'ephemeral' } } } };

const lengthOf = (value: unknown): number => JSON.stringify(value).length;

/** One run's exchange with its model, kept within a fixed size. */
export class Conversation {
  readonly #briefing: Briefing;
  readonly #steps: ModelMessage[] = [];
  /** Those that are still whole, oldest first. */
  readonly #results: ToolResultPart[] = [];

  constructor(briefing: Briefing) {
    this.#briefing = briefing;
  }

  get prompt(): { instructions: SystemModelMessage; messages: ModelMessage[] } {
    const { instructions, situation } = this.#briefing;
    const all: ModelMessage[] = [{ role: 'user', content: situation }, ...this.#steps];
    return {
      instructions: { role: 'system', content: instructions, ...cacheMark },
      messages: all.with(-1, { ...all.at(-1)!, ...cacheMark }),
    };
  }

  /** Gives how many older results it dropped to make room. */
  add(said: readonly ModelMessage[], results: ToolResultPart[]): number {
    this.#steps.push(...said, { role: 'tool', content: results });
    let length = lengthOf(this.#steps);
    let dropped = 0;
    // Each cut makes the provider read the rest afresh, so one deep cut is cheaper than many small ones.
    const target = length > CONVERSATION_LENGTH_MAX ? CONVERSATION_LENGTH_MAX / 2 : Infinity;
    for (; length > target && this.#results.length > 0; dropped++) {
      const oldest = this.#results.shift()!;
      length -= lengthOf(oldest.output);
      oldest.output = { type: 'text', value: FORGOTTEN };
      length += lengthOf(oldest.output);
    }
    this.#results.push(...results);
    if (length > CONVERSATION_LENGTH_MAX) {
      throw new Error(`The conversation outgrew its limit of ${CONVERSATION_LENGTH_MAX} characters.`);
    }
    return dropped;
  }
}
