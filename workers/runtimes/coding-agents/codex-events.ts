import { z } from 'zod';
import { textOf, type Happening } from './coding-agent.ts';

const complaint = z.object({ message: z.string() });

const itemSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('agent_message'), text: z.string() }),
  complaint.extend({ type: z.literal('error') }),
  z.object({
    type: z.literal('command_execution'),
    command: z.string(),
    aggregated_output: z.string().default(''),
    exit_code: z.number().nullish(),
  }),
  z.object({
    type: z.literal('mcp_tool_call'),
    tool: z.string(),
    arguments: z.unknown().optional(),
    result: z.object({ content: z.unknown() }).nullish(),
    error: complaint.nullish(),
    status: z.string(),
  }),
  z.object({ type: z.literal('file_change'), changes: z.unknown(), status: z.string() }),
]);

const eventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('thread.started'), thread_id: z.string() }),
  z.object({ type: z.enum(['item.started', 'item.completed']), item: itemSchema }),
  z.object({ type: z.literal('turn.completed') }),
  z.object({ type: z.literal('turn.failed'), error: complaint }),
  complaint.extend({ type: z.literal('error') }),
]);

type Item = z.output<typeof itemSchema>;

function readStarted(item: Item): Happening[] {
  if (item.type === 'command_execution') return [{ kind: 'called', tool: 'shell', input: item.command }];
  return item.type === 'mcp_tool_call' ? [{ kind: 'called', tool: item.tool, input: item.arguments }] : [];
}

function readCompleted(item: Item): Happening[] {
  switch (item.type) {
    case 'agent_message':
      return [{ kind: 'said', text: item.text }];
    case 'error':
      return [{ kind: 'warned', text: item.message }];
    case 'command_execution':
      return [{ kind: 'answered', text: item.aggregated_output, isError: item.exit_code !== 0 }];
    case 'mcp_tool_call': {
      const text = item.error?.message ?? textOf(item.result?.content);
      return [{ kind: 'answered', text, isError: item.status !== 'completed' }];
    }
    case 'file_change':
      return [
        { kind: 'called', tool: 'apply_patch', input: item.changes },
        { kind: 'answered', text: item.status, isError: item.status !== 'completed' },
      ];
  }
}

/** Codex gives the gateway's status only in its words. */
function readFailure(message: string): Happening {
  // For a 500 it has a stock phrase, which names the wrong cause.
  if (message.includes('experiencing high demand'))
    return { kind: 'failed', reason: 'The provider had an error.', status: 500 };
  const status = /\bstatus:? (\d{3})\b/.exec(message)?.[1];
  const reason = message.replace(/^unexpected status \d{3}[^:]*: /, '').replace(/, url: \S+$/, '');
  return { kind: 'failed', reason, status: status === undefined ? undefined : Number(status) };
}

/** One line of `codex exec --json`. */
export function readCodexEvent(given: unknown): Happening[] {
  const event = eventSchema.safeParse(given).data;
  if (!event) return [];
  switch (event.type) {
    case 'thread.started':
      return [{ kind: 'began', conversationId: event.thread_id }];
    case 'item.started':
      return readStarted(event.item);
    case 'item.completed':
      return readCompleted(event.item);
    case 'turn.completed':
      return [{ kind: 'finished' }];
    case 'turn.failed':
      return [readFailure(event.error.message)];
    case 'error':
      return [{ kind: 'warned', text: event.message }];
  }
}
