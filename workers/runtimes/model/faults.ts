import { APICallError, RetryError } from 'ai';
import { messageOf } from '#base/errors.ts';
import { shorten } from '#core/briefing/quote.ts';
import { LastingFailure } from '../runtime.ts';

const DETAIL_LENGTH_MAX = 300;

/** A wrong key, model or request stays wrong. */
const LASTING = new Set([400, 401, 403, 404, 413, 422]);

function whatHappened(status: number | undefined): string {
  if (status === undefined) return 'could not be reached';
  if (status < 300) return 'sent a reply that could not be read';
  if (status === 429) return 'is limiting the rate of calls (429)';
  if (status === 401 || status === 403) return `refused the key (${status})`;
  return status >= 500 ? `failed (${status})` : `refused the call (${status})`;
}

/** Why a call failed, in words for the run's summary. */
export function faultOf(thrown: unknown, provider: string): Error {
  const isRetried = RetryError.isInstance(thrown);
  const cause = isRetried ? thrown.lastError : thrown;
  const detail = shorten(messageOf(cause), DETAIL_LENGTH_MAX);
  if (!APICallError.isInstance(cause))
    return new Error(`The call to ${provider} failed: ${detail}`, { cause });

  const { statusCode, responseHeaders } = cause;
  const tries = isRetried ? `, in ${thrown.errors.length} tries` : '';
  const isOurs = responseHeaders?.['vigil-refusal'] !== undefined;
  const message = isOurs ? detail : `The provider ${provider} ${whatHappened(statusCode)}${tries}: ${detail}`;
  return new (LASTING.has(statusCode ?? 0) ? LastingFailure : Error)(message, { cause });
}
