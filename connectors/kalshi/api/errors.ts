import { Refusal, type RefusalCode } from '#base/errors.ts';
import { isFields, optionalText } from '../../frames/fields.ts';
import type { VenueReply } from '../../venue/http.ts';

const DETAIL_LENGTH_MAX = 300;

export interface Complaint {
  readonly status: number;
  readonly code: string | undefined;
  /** For a person, such as `400 invalid_order: post only cross`. */
  readonly text: string;
}

/** Errors come nested, flat, as a bare `msg` or string, or with no body at all. */
export function readComplaint({ status, json }: Pick<VenueReply, 'status' | 'json'>): Complaint {
  const body = isFields(json) ? json : {};
  const error = isFields(body.error) ? body.error : body;
  const code = optionalText(error.code);
  const message = optionalText(error.details) ?? optionalText(error.message ?? error.msg ?? body.error);
  const said = [code, message?.replaceAll(' ', '_') === code ? undefined : message]
    .filter(Boolean)
    .join(': ');
  return { status, code, text: `${status} ${said}`.trim().slice(0, DETAIL_LENGTH_MAX) };
}

export const isClockComplaint = ({ code }: Complaint): boolean => code === 'header_timestamp_expired';

/** A refused region has no fixed code, so it is any 403 that is not about the key. */
export function isRegionComplaint({ status, code = '' }: Complaint): boolean {
  const aboutKey = /^(permission_denied|insufficient_scope|subaccount_is_restricted)/.test(code);
  return status === 451 || (status === 403 && !aboutKey);
}

const codeByStatus: Readonly<Record<number, RefusalCode>> = {
  400: 'invalid_input',
  401: 'unauthenticated',
  403: 'forbidden',
  404: 'not_found',
  451: 'forbidden',
};

export function refusalOf(path: string, { status, text }: Complaint): Refusal {
  return new Refusal(codeByStatus[status] ?? 'unavailable', `Kalshi answered GET ${path} with ${text}`);
}

/** For a `catch`: gives undefined for these refusals, and throws anything else again. */
export function ignoring(...codes: RefusalCode[]): (error: unknown) => undefined {
  return (error) => {
    if (error instanceof Refusal && codes.includes(error.code)) return undefined;
    throw error;
  };
}
