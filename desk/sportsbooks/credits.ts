import { newId } from '#base/ids.ts';
import type { InCompany } from '#core/actions/lookup.ts';
import type { OddsSource } from './source.ts';

const MINUTE_MS = 60_000;

function monthOf(nowMs: number): { startMs: number; endMs: number } {
  const now = new Date(nowMs);
  const [year, month] = [now.getUTCFullYear(), now.getUTCMonth()];
  return { startMs: Date.UTC(year, month), endMs: Date.UTC(year, month + 1) };
}

/** `estimated` is the part of `used` that the provider has not confirmed. */
export async function creditsThisMonth({
  db,
  companyId,
}: InCompany): Promise<{ used: number; estimated: number }> {
  const { used, estimated } = await db
    .selectFrom('oddsCalls')
    .select(({ fn }) => [
      fn.sum<number | null>('credits').as('used'),
      fn.sum<number | null>('credits').filterWhere('estimated', '=', true).as('estimated'),
    ])
    .where('companyId', '=', companyId)
    .where('createdAt', '>=', new Date(monthOf(Date.now()).startMs))
    .executeTakeFirstOrThrow();
  return { used: used ?? 0, estimated: estimated ?? 0 };
}

/** Why a call at this price may not be made. */
export function whyUnaffordable(source: OddsSource, used: number, price: number): string | undefined {
  if (used + price > source.monthlyCredits)
    return "This month's credit budget does not cover another reading.";
  return price > (source.planCreditsLeft ?? Infinity) ? "The key's plan has no credits left." : undefined;
}

/** Spreads what is left of the budget over what is left of the month. */
export function nextReadingAtMs(
  { monthlyCredits, everyMinutes, readAt }: Pick<OddsSource, 'monthlyCredits' | 'everyMinutes' | 'readAt'>,
  { used, price, nowMs }: { used: number; price: number; nowMs: number },
): number {
  const lastMs = readAt.getTime();
  const { startMs, endMs } = monthOf(nowMs);
  const readingsLeft = Math.floor(Math.max(0, monthlyCredits - used) / price);
  const pacedMs = lastMs < startMs ? startMs : lastMs + (endMs - lastMs) / (readingsLeft + 1);
  return Math.ceil(Math.max(pacedMs, lastMs + everyMinutes * MINUTE_MS));
}

/** With the source locked, and committed before the call. If nothing more is heard, the credits stay spent. */
export async function reserveCredits({ db, companyId }: InCompany, credits: number): Promise<string> {
  const id = newId();
  await db.insertInto('oddsCalls').values({ id, companyId, credits, createdAt: new Date() }).execute();
  return id;
}

export async function bookCredits({ db }: InCompany, callId: string, credits: number): Promise<void> {
  await db.updateTable('oddsCalls').set({ credits, estimated: false }).where('id', '=', callId).execute();
}
