import type { SessionUpdate } from '@agentclientprotocol/sdk/unstable';
import { shorten } from '#core/briefing/quote.ts';
import { LINE_LENGTH_MAX, type RunLog } from '#core/runs/run-log.ts';

const DETAIL_LENGTH_MAX = 500;

/** Turns an agent's stream of updates into lines of the run's log. */
export class Transcript {
  readonly #log: RunLog;
  #unfinished = '';
  /** Of what the agent has said, which becomes the run's summary. */
  lastLine = '';

  constructor(log: RunLog) {
    this.#log = log;
  }

  add(update: SessionUpdate): void {
    if (update.sessionUpdate === 'agent_message_chunk' && update.content.type === 'text') {
      const lines = (this.#unfinished + update.content.text).split(/\r?\n/);
      this.#unfinished = lines.at(-1)!.length > LINE_LENGTH_MAX ? '' : lines.pop()!;
      for (const line of lines) this.#say(line);
    } else if (update.sessionUpdate === 'tool_call') {
      this.note(`→ ${update.title} ${update.rawInput === undefined ? '' : JSON.stringify(update.rawInput)}`);
    } else if (update.sessionUpdate === 'tool_call_update' && update.status === 'failed') {
      const said = update.content?.map((each) =>
        each.type === 'content' && each.content.type === 'text' ? each.content.text : '',
      );
      this.note(`← Failed. ${said?.join(' ') ?? ''}`);
    } else if (update.sessionUpdate === 'plan') {
      this.note(`Plan: ${update.entries.map(({ content, status }) => `${content} (${status})`).join('; ')}`);
    }
  }

  /** A line of ours, after whatever the agent was saying. */
  note(line: string): void {
    this.flush();
    // The token is taken out before the cut, which could leave most of it standing.
    this.#log.append('out', shorten(this.#log.storable(line).trim(), DETAIL_LENGTH_MAX));
  }

  flush(): void {
    if (this.#unfinished !== '') this.#say(this.#unfinished);
    this.#unfinished = '';
  }

  #say(line: string): void {
    this.#log.append('out', line);
    this.lastLine = line.trim() || this.lastLine;
  }
}
