import { readFields, unexpected } from '../frames/fields.ts';
import type { Holds } from './holds.ts';
import type { Link } from './link.ts';
import type { PrivateApi } from './private-api.ts';
import type { PublicApi } from './rest.ts';
import { readRegionProblem, readVersionProblem } from './service.ts';

export async function readClosedOnly(clob: PrivateApi): Promise<boolean> {
  const { closed_only: closedOnly } = readFields(
    'the ban status',
    await clob.get('/auth/ban-status/closed-only'),
  );
  if (typeof closedOnly === 'boolean') return closedOnly;
  throw unexpected('closed_only', closedOnly, 'true or false');
}

/** Whether this region, this version of the venue and this account may trade. No order leaves before it is known. */
export class Standing {
  readonly #link: Link;
  readonly #api: PublicApi;
  readonly #clob: PrivateApi;
  readonly #holds: Holds;
  #known = false;
  #checking: Promise<void> | undefined;

  constructor(link: Link, api: PublicApi, clob: PrivateApi, holds: Holds) {
    this.#link = link;
    this.#api = api;
    this.#clob = clob;
    this.#holds = holds;
  }

  async ensureKnown(): Promise<void> {
    if (!this.#known) await this.check();
  }

  check(): Promise<void> {
    return (this.#checking ??= this.#read()
      .catch((error: unknown) => {
        const reason = `Polymarket has not yet said whether this account may trade: ${this.#link.describe(error)}`;
        if (!this.#known) this.#holds.hold('unchecked', reason, this.#link.timings.holdMs);
        throw error;
      })
      .finally(() => (this.#checking = undefined)));
  }

  async #read(): Promise<void> {
    if (this.#holds.blocked !== undefined) return;
    const { hosts } = this.#link;
    const problem =
      (await readRegionProblem(this.#api, hosts)) ?? (await readVersionProblem(this.#api, hosts));
    if (problem) return this.#holds.block(problem);
    this.#holds.setClosedOnly(await readClosedOnly(this.#clob));
    this.#holds.lift('unchecked');
    this.#known = true;
  }
}
