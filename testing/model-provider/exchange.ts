import type { IncomingHttpHeaders } from 'node:http';

export type DialectName = 'anthropic' | 'chat' | 'responses';

export interface ToolResult {
  readonly name: string;
  readonly output: string;
}

/** One thing said in a conversation, in whatever dialect. */
export type Turn =
  | { readonly role: 'system' | 'user' | 'assistant'; readonly text: string }
  | { readonly role: 'call'; readonly id: string; readonly name: string }
  | { readonly role: 'result'; readonly id: string; readonly output: string };

export interface ModelRequest {
  readonly dialect: DialectName;
  readonly model: string;
  readonly key: string | undefined;
  readonly stream: boolean;
  readonly maxOutputTokens: number | undefined;
  readonly system: string;
  /** Everything that the user's side said, tool results left out. */
  readonly prompt: string;
  readonly turns: readonly Turn[];
  /** The names of the tools on offer. A tool in a namespace is `namespace.name`. */
  readonly tools: readonly string[];
  /** Oldest first. */
  readonly toolResults: readonly ToolResult[];
  /** How many times the model has been given tool results: 0 in the first call of a conversation. */
  readonly step: number;
  readonly headers: IncomingHttpHeaders;
  readonly body: Readonly<Record<string, unknown>>;
}

/** No token is in two of the first four. Reasoning tokens are a part of the output. */
export interface Usage {
  readonly inputTokens: number;
  readonly cacheReadTokens: number;
  readonly cacheWriteTokens: number;
  readonly outputTokens: number;
  readonly reasoningTokens: number;
}

export interface ToolCall {
  readonly name: string;
  readonly input?: unknown;
  /** In place of `input`, for a tool of OpenAI's responses that takes plain text. */
  readonly freeform?: string;
}

/**
 * `hang`, `rate-limit` (429), `server-error` (500) and `bad-key` (401) cost nothing. The others are billed in full:
 * `malformed-tool-call` cuts the JSON of the arguments short, `dropped-stream` breaks the connection before the final
 * usage, and `slow-stream` waits 25 ms between events.
 */
export type Fault =
  | 'hang'
  | 'rate-limit'
  | 'server-error'
  | 'bad-key'
  | 'malformed-tool-call'
  | 'dropped-stream'
  | 'slow-stream';

export interface Reply {
  readonly text?: string;
  readonly toolCalls?: readonly ToolCall[];
  /** By default a token is four bytes of the request or the reply. Output is cut to the request's cap. */
  readonly usage?: Partial<Usage>;
  readonly fault?: Fault;
  /** The reply is begun, and is finished only once this settles. */
  readonly holdUntil?: Promise<unknown>;
}

/** A reply with nothing left to decide. */
export interface Answer {
  readonly id: string;
  readonly text: string;
  readonly calls: readonly {
    readonly id: string;
    readonly name: string;
    readonly json: string;
    readonly freeform?: string;
  }[];
  readonly usage: Usage;
  readonly isCutShort: boolean;
}

export interface StreamEvent {
  readonly event?: string;
  readonly data: unknown;
}

export interface Dialect {
  readonly name: DialectName;
  read(body: unknown): Pick<ModelRequest, 'turns' | 'tools' | 'maxOutputTokens'>;
  whole(answer: Answer, request: ModelRequest): unknown;
  /** `closing` holds the final usage. */
  stream(answer: Answer, request: ModelRequest): { opening: StreamEvent[]; closing: StreamEvent[] };
  error(type: string, message: string): unknown;
}

export const named = (data: { readonly type: string; readonly [field: string]: unknown }): StreamEvent => ({
  event: data.type,
  data,
});

/** The text of a content that is a string or a list of parts. */
export function textOf(content: unknown): string {
  if (typeof content === 'string') return content;
  if (Array.isArray(content)) return content.map(textOf).join('\n');
  return typeof content === 'object' && content !== null && 'text' in content ? textOf(content.text) : '';
}
