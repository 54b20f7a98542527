import { STATUS_CODES } from 'node:http';
import { Refusal } from '#base/errors.ts';
import type { GuardedReply } from '#base/guarded-fetch/index.ts';

export const requestLimits = { bytesMax: 5_000_000, timeoutMs: 15_000 } as const;
export const USER_AGENT = 'vigil-desk (news reader)';

export interface Source {
  readonly url: string;
  readonly ownNetwork: boolean;
}

/** A server's own refusal, which may say when to come back. */
export class TurnedAway extends Refusal {
  readonly retryAfterMs: number;

  constructor({ url, status, headers }: GuardedReply, reason = STATUS_CODES[status] ?? 'an unknown status') {
    super('unavailable', `${url.host} answered ${status}: ${reason}.`);
    const given = headers['retry-after'] ?? '';
    const waitMs = /^\d+$/.test(given) ? Number(given) * 1_000 : Date.parse(given) - Date.now();
    this.retryAfterMs = waitMs > 0 ? waitMs : 0;
  }
}
