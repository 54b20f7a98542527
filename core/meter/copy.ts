import { newId } from '#base/ids.ts';
import type { PersonActor } from '../actions/actor.ts';
import type { Change } from '../actions/change.ts';
import { putSecret, readSecret } from '../secrets/secrets.ts';
import { keyNameOf } from './providers.ts';

/** Gives a company that is made from another its providers, keys and prices. Its agents' models need them. */
export async function copyProviders(change: Change<PersonActor>, fromCompanyId: string): Promise<void> {
  const { db, companyId } = change;
  const providers = await db
    .selectFrom('providers')
    .select(['name', 'kind', 'url', 'ownNetwork', 'hasKey'])
    .where('companyId', '=', fromCompanyId)
    .orderBy('id')
    .execute();
  for (const { hasKey, ...provider } of providers) {
    const id = newId();
    await db
      .insertInto('providers')
      .values({ ...provider, hasKey, id, companyId })
      .execute();
    const key = await readSecret(change.within(fromCompanyId), keyNameOf(provider.name));
    if (key) await putSecret(change, keyNameOf(provider.name), key);
    change.record('providers.set', {
      subject: `provider:${id}`,
      data: { ...provider, newKey: hasKey },
      cause: `company:${fromCompanyId}`,
    });
  }
  const prices = await db
    .selectFrom('priceOverrides')
    .selectAll()
    .where('companyId', '=', fromCompanyId)
    .execute();
  if (prices.length === 0) return;
  await db
    .insertInto('priceOverrides')
    .values(prices.map((price) => ({ ...price, companyId })))
    .execute();
}
