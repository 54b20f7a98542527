import { sha256Hex } from '#base/crypto/hash.ts';
import type { RefusalCode } from '#base/errors.ts';
import type { Core } from '../core.ts';
import type { Caller } from './actor.ts';
import { makeChange } from './change.ts';

const NAME_LENGTH_MAX = 80;
const TEXT_LENGTH_MAX = 1_000;

const VIGIL_TOKEN = /vigil_(?:run_)?[\w-]{43}(?![\w-])/g;
const SECRET_FIELD = /key$|secret|token$|password/i;

export const withoutTokens = (text: string): string => text.replaceAll(VIGIL_TOKEN, '[token]');
const cut = (text: string, lengthMax: number): string => text.slice(0, lengthMax).toWellFormed();

function textOf(input: unknown): string {
  const hideSecrets = (key: string, value: unknown): unknown => (SECRET_FIELD.test(key) ? '[hidden]' : value);
  try {
    return withoutTokens(JSON.stringify(input ?? {}, hideSecrets));
  } catch {
    return '[nested too deeply to record]';
  }
}

export interface ToolUse {
  readonly name: string;
  readonly input: unknown;
  readonly error: { readonly code: RefusalCode | 'internal'; readonly message: string } | undefined;
}

/** Whatever a model sends, the entry stays small: a long input is cut, and known by its hash. */
export function recordToolUse(core: Core, caller: Caller, companyId: string, use: ToolUse): Promise<void> {
  const input = textOf(use.input);
  const data = {
    tool: cut(withoutTokens(use.name), NAME_LENGTH_MAX),
    input: cut(input, TEXT_LENGTH_MAX),
    ...(input.length > TEXT_LENGTH_MAX && { inputHash: sha256Hex(input) }),
    ...(use.error && {
      code: use.error.code,
      message: cut(withoutTokens(use.error.message), TEXT_LENGTH_MAX),
    }),
  };
  const subject = caller.kind === 'agent' ? `run:${caller.runId}` : `person:${caller.id}`;
  return makeChange(core, companyId, caller, (change) =>
    Promise.resolve(change.record(use.error ? 'tools.refuse' : 'tools.call', { subject, data })),
  );
}
