import { z } from 'zod';
import { textOf, type Happening } from './coding-agent.ts';

const blockSchema = z.object({
  type: z.string(),
  text: z.string().default(''),
  name: z.string().default(''),
  input: z.unknown().optional(),
  content: z.unknown().optional(),
  is_error: z.boolean().default(false),
});

const eventSchema = z.union([
  z.object({
    type: z.literal('system'),
    subtype: z.literal('init'),
    session_id: z.string(),
    mcp_servers: z.array(z.object({ name: z.string(), status: z.string() })).default([]),
  }),
  z.object({
    type: z.literal('system'),
    subtype: z.literal('api_retry'),
    error_status: z.number().nullish(),
  }),
  z.object({
    type: z.enum(['assistant', 'user']),
    message: z.object({ model: z.string().optional(), content: z.array(blockSchema) }),
  }),
  z.object({
    type: z.literal('result'),
    subtype: z.string(),
    is_error: z.boolean(),
    result: z.string().optional(),
    errors: z.array(z.string()).optional(),
    api_error_status: z.number().nullish(),
  }),
]);

function readBlock(block: z.output<typeof blockSchema>, isModels: boolean): Happening[] {
  if (block.type === 'tool_result')
    return [{ kind: 'answered', text: textOf(block.content), isError: block.is_error }];
  if (block.type === 'tool_use')
    return [{ kind: 'called', tool: block.name.replace(/^mcp__vigil__/, ''), input: block.input }];
  return block.type === 'text' && isModels ? [{ kind: 'said', text: block.text }] : [];
}

/** One line of `--output-format stream-json`. */
export function readClaudeEvent(given: unknown): Happening[] {
  const event = eventSchema.safeParse(given).data;
  if (!event) return [];
  if (event.type === 'result') {
    if (!event.is_error) return [{ kind: 'finished' }];
    const reason = (event.result ?? event.errors?.join(' ') ?? event.subtype).replace(
      /^API Error: (\d{3} )?/,
      '',
    );
    return [{ kind: 'failed', reason, status: event.api_error_status ?? undefined }];
  }
  if (event.type !== 'system') {
    // Claude Code puts its own errors in the model's mouth.
    const isModels = event.type === 'assistant' && event.message.model !== '<synthetic>';
    return event.message.content.flatMap((block) => readBlock(block, isModels));
  }
  if (event.subtype === 'api_retry')
    return [
      { kind: 'warned', text: `A call failed (${event.error_status ?? 'no answer'}), and is tried again.` },
    ];

  const began: Happening = { kind: 'began', conversationId: event.session_id };
  const status = event.mcp_servers.find(({ name }) => name === 'vigil')?.status ?? 'missing';
  if (status === 'connected' || status === 'pending') return [began];
  return [began, { kind: 'failed', reason: `It could not reach Vigil's tools (${status}).`, goesOn: true }];
}
