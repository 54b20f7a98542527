import type { Db } from '#base/database/database.ts';

/** How a distribution tells the core of a key to real money, which unconfined code could read. */
export interface LiveKeyCheck {
  readonly name: string;
  /** In any company. */
  readonly isHeld: (db: Db) => Promise<boolean>;
}
