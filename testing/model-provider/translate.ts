import { randomUUID } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { z } from 'zod';
import type { Answer, Dialect, ModelRequest, Reply, Turn } from './exchange.ts';

const Body = z.looseObject({ model: z.string(), stream: z.boolean().nullish() });

export const tokensIn = (text: string): number => Math.max(1, Math.ceil(Buffer.byteLength(text) / 4));

const saidBy = (role: Turn['role'], turns: readonly Turn[]): string =>
  turns.flatMap((turn) => (turn.role === role && 'text' in turn && turn.text ? [turn.text] : [])).join('\n');

export function requestOf(dialect: Dialect, headers: IncomingHttpHeaders, json: string): ModelRequest {
  const body = Body.parse(JSON.parse(json));
  const { turns, tools, maxOutputTokens } = dialect.read(body);
  const names = new Map(turns.flatMap((turn) => (turn.role === 'call' ? [[turn.id, turn.name]] : [])));
  return {
    dialect: dialect.name,
    model: body.model,
    key: headers['x-api-key']?.toString() ?? headers.authorization?.replace(/^Bearer /, ''),
    stream: body.stream === true,
    maxOutputTokens,
    system: saidBy('system', turns),
    prompt: saidBy('user', turns),
    turns,
    tools,
    toolResults: turns.flatMap((turn) =>
      turn.role === 'result' ? [{ name: names.get(turn.id) ?? '', output: turn.output }] : [],
    ),
    step: turns.filter((turn, index) => turn.role === 'result' && turns[index - 1]?.role !== 'result').length,
    headers,
    body,
  };
}

export function answerOf(reply: Reply, request: ModelRequest): Answer {
  const id = randomUUID().replaceAll('-', '').slice(0, 20);
  const { text = '', usage = {} } = reply;
  const isMalformed = reply.fault === 'malformed-tool-call';
  const toolCalls = reply.toolCalls ?? (isMalformed ? [{ name: request.tools[0] ?? 'tool' }] : []);
  const calls = toolCalls.map(({ name, input = {}, freeform }, index) => ({
    freeform,
    id: `call_${id}${index}`,
    name,
    json: JSON.stringify(input).slice(0, isMalformed ? -1 : undefined),
  }));
  const wanted = usage.outputTokens ?? tokensIn(text + calls.map(({ json }) => json).join(''));
  const outputTokens = Math.min(wanted, request.maxOutputTokens ?? Infinity);
  const cacheReadTokens = usage.cacheReadTokens ?? 0;
  // Only Anthropic bills the writing of its cache apart.
  const cacheWriteTokens = request.dialect === 'anthropic' ? (usage.cacheWriteTokens ?? 0) : 0;
  const uncached = Math.max(0, tokensIn(JSON.stringify(request.body)) - cacheReadTokens - cacheWriteTokens);
  return {
    id,
    text,
    calls,
    isCutShort: outputTokens < wanted,
    usage: {
      inputTokens: usage.inputTokens ?? uncached,
      cacheReadTokens,
      cacheWriteTokens,
      outputTokens,
      reasoningTokens: Math.min(usage.reasoningTokens ?? 0, outputTokens),
    },
  };
}
