import type { Json } from '#base/database/database.ts';
import type { ActorRef } from '../actions/actor.ts';
import type { CompanyRow } from '../schema/tables.ts';

declare module '#base/database/database.ts' {
  interface Tables {
    messages: CompanyRow & {
      author: Json<ActorRef>;
      fromId: string | null;
      toId: string | null;
      runId: string | null;
      body: string;
    };
  }
}
