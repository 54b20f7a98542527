import type { ProcessTree } from '#base/confinement/index.ts';
import type { Db } from '#base/database/database.ts';
import { Refusal } from '#base/errors.ts';
import { systemActor } from '../actions/actor.ts';
import { makeChange } from '../actions/change.ts';
import { requestApproval } from '../approvals/requests.ts';
import { lockCompany } from '../companies/company.ts';
import type { Core } from '../core.ts';

export const CONSENT_KIND = 'unconfined';
const REQUEST_LIFE_MS = 7 * 86_400_000;
const WATCH_INTERVAL_MS = 1_000;

export type Bar = 'live-key' | 'provider-key';

const remedies: Record<Bar, string> = {
  'live-key': 'It runs none while any company has a key to real money.',
  'provider-key':
    'Such a program could read model keys, so an owner of each company that has one must first allow it, in Settings.',
};

/** Why this machine cannot confine, or undefined when it can. */
export async function lackOfConfinement(): Promise<string | undefined> {
  const status = await (await import('#base/confinement/index.ts')).confinementStatus();
  return status.available ? undefined : status.reason;
}

/** Unconfined code can read every company's key, so it is the owner of each key who must agree. */
async function companiesYetToAgree(db: Db): Promise<string[]> {
  const found = await db
    .selectFrom('providers')
    .select('companyId')
    .distinct()
    .where('hasKey', '=', true)
    .where('companyId', 'not in', db.selectFrom('unconfinedConsents').select('companyId'))
    .execute();
  return found.map(({ companyId }) => companyId);
}

/** What forbids unconfined code now, if anything does. */
export async function barToUnconfined({ db, registry }: Core): Promise<Bar | null> {
  for (const check of registry.liveKeyChecks.values()) if (await check.isHeld(db)) return 'live-key';
  return (await companiesYetToAgree(db)).length > 0 ? 'provider-key' : null;
}

/** An owner who has said no is not asked again, and can still allow it in Settings. */
function askOwners(core: Core, companyId: string, reason: string): Promise<void> {
  return makeChange(core, companyId, systemActor('Vigil'), async (change) => {
    await lockCompany(change);
    const answered = await change.db
      .selectFrom('approvals')
      .select('id')
      .where((row) => row.and({ companyId, kind: CONSENT_KIND, status: 'rejected' }))
      .executeTakeFirst();
    if (answered || !(await companiesYetToAgree(change.db)).includes(companyId)) return;
    await requestApproval(change, {
      kind: CONSENT_KIND,
      subjectId: companyId,
      summary: "Let agents' programs run unconfined, where they can read this company's model keys",
      terms: { reason },
      lifeMs: REQUEST_LIFE_MS,
    });
  });
}

const refusalFor = (bar: Bar, reason: string): Refusal =>
  new Refusal('unavailable', `This machine cannot confine a program, because ${reason}. ${remedies[bar]}`);

/** Throws unless local code may start. Gives why it will be unconfined, if it will. */
export async function admitLocalCode(core: Core): Promise<string | undefined> {
  const reason = await lackOfConfinement();
  const bar = reason === undefined ? null : await barToUnconfined(core);
  if (reason === undefined || bar === null) return reason;
  if (bar === 'provider-key')
    for (const companyId of await companiesYetToAgree(core.db)) await askOwners(core, companyId, reason);
  throw refusalFor(bar, reason);
}

/** Kills an unconfined program once it would no longer be admitted, as when a key is added while it runs. */
export function watchUnconfined(
  core: Core,
  tree: ProcessTree,
  reason: string,
  say: (why: string) => void,
): void {
  const look = async (): Promise<void> => {
    // Nobody can add a key while the database is away.
    const bar = await barToUnconfined(core).catch(() => null);
    if (bar === null) return;
    clearInterval(timer);
    say(refusalFor(bar, reason).message);
    tree.kill();
  };
  const timer = setInterval(() => void look(), WATCH_INTERVAL_MS);
  void tree.exited.then(() => clearInterval(timer));
}
