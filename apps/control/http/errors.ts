import type { FastifyError } from 'fastify';
import { isDatabaseOutage } from '#base/database/database.ts';
import { codeOf, Refusal } from '#base/errors.ts';

export const BODY_BYTES_MAX = 2_000_000;

/** What to tell the caller, or undefined when the failure is a fault of ours that only the log should describe. */
export function refusalFor(error: FastifyError): Refusal | undefined {
  if (error instanceof Refusal) return error;
  if (error.statusCode === 413)
    return new Refusal('too_large', 'The body is larger than this route takes. Most take 2 MB.');
  if (error.statusCode === 415)
    return new Refusal('invalid_input', 'The body must be JSON, sent with Content-Type: application/json.');
  if (error.statusCode !== undefined && error.statusCode < 500)
    return new Refusal('invalid_input', error.message);
  if (codeOf(error) === '53100' || codeOf(error) === 'ENOSPC')
    return new Refusal('unavailable', 'The disk is full, so nothing was changed. Make room, and try again.');
  if (isDatabaseOutage(error))
    return new Refusal('unavailable', `The database is not answering (${error.message}). Try again.`);
  return undefined;
}

export function errorBody(code: string, message: string): { error: { code: string; message: string } } {
  return { error: { code, message } };
}
