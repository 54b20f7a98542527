import { Refusal } from '#base/errors.ts';
import type { Core } from '../core.ts';

declare module '#base/database/database.ts' {
  interface Tables {
    instanceKey: { id: string };
  }
}

/** Under a second key, stored keys would be unreadable and checkpoints would look forged. The first start binds it. */
export async function refuseOtherKey({ db, keys }: Core): Promise<void> {
  await db
    .insertInto('instanceKey')
    .values({ id: keys.id })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  if ((await db.selectFrom('instanceKey').select('id').executeTakeFirstOrThrow()).id === keys.id) return;
  throw new Refusal(
    'conflict',
    'This database is used with another secret key. Set VIGIL_SECRET_KEY to it, or put that secret-key file in the data directory. If it is lost, run vigil backup, then vigil restore --new-key.',
  );
}
