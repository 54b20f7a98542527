import type { Generated } from 'kysely';
import type { Json } from '#base/database/database.ts';
import type { Changes } from './changes.ts';
import type { Source } from './repository.ts';

declare module '#base/database/database.ts' {
  interface Tables {
    repositories: {
      companyId: string;
      ticketId: string | null;
      subjectId: Generated<string>;
      source: Json<Source>;
    };
    ticketBranches: {
      ticketId: string;
      companyId: string;
      source: Json<Source>;
      base: string;
      head: string;
      changes: Json<Changes> | null;
      /** The commits from `base` to `head`, as a git bundle. */
      bundle: Buffer | null;
      problem: string | null;
      /** The last run that changed a file. */
      runId: string | null;
      savedAt: Date | null;
    };
    unconfinedConsents: { companyId: string; givenAt: Generated<Date> };
  }
}
