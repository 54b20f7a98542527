import { Refusal } from '#base/errors.ts';
import { describeCash, type Cash } from '#base/money/index.ts';
import type { Change } from '#core/actions/change.ts';
import type { InCompany } from '#core/actions/lookup.ts';
import { invalidField } from '#core/actions/validate.ts';
import { wake } from '#core/wakes/wake.ts';
import { limitInCash } from '#risk/index.ts';
import { readDesk } from '../desks/desk.ts';
import { readEnrolled, setCapital } from './roster.ts';

export async function checkCapital(company: InCompany, field: string, capital: Cash): Promise<void> {
  const { limits, bankroll } = await readDesk(company);
  const capitalMax = limitInCash(limits, 'strategyLoss', bankroll);
  if (capital > capitalMax)
    throw invalidField(field, `must be at most ${describeCash(capitalMax)}, the limit for one strategy`);
}

/** At a person's word, for the `version` that they looked at. The caller has locked the desk. */
export async function fundStrategy(
  change: Change,
  { name, capital, version }: { name: string; capital: Cash; version?: string | undefined },
): Promise<void> {
  const current = (await readEnrolled(change, name)).version;
  if (capital > 0 && version !== undefined && version !== current)
    throw new Refusal('conflict', `"${name}" has changed to version ${current}. Look at that one first.`);
  await checkCapital(change, 'capital', capital);
  await setCapital(change, name, capital);
  // What it said in shadow is never traded, so it must speak again.
  if (capital > 0)
    await wake(change, { role: 'quant' }, [{ reason: 'new-strategy', cause: `strategy:${name}` }]);
}
