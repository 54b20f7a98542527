import type { Json } from '#base/database/database.ts';
import type { ActorRef } from '../actions/actor.ts';
import type { CompanyRow } from '../schema/tables.ts';
import type { Review } from './review.ts';
import type { Parameters } from './succession.ts';

declare module '#base/database/database.ts' {
  interface Tables {
    reviews: CompanyRow & {
      agentId: string;
      verdict: Review['verdict'];
      findings: Json<Review['findings']>;
      author: Json<ActorRef>;
    };
    successions: CompanyRow & {
      incumbentId: string;
      successorId: string;
      reviewId: string;
      diagnosis: string;
      parameters: Json<Parameters>;
      author: Json<ActorRef>;
    };
  }
}
