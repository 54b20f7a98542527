import type { Generated } from 'kysely';
import type { Json } from '#base/database/database.ts';
import type { ActorRef } from '#core/actions/actor.ts';
import type { ParameterValues } from '#strategies/strategy.ts';
import type { Manifest } from './manifest.ts';

/** An external strategy runs outside Vigil, and posts its forecasts. */
export const strategyKinds = ['built-in', 'plug-in', 'external'] as const;
export type StrategyKind = (typeof strategyKinds)[number];

declare module '#base/database/database.ts' {
  interface Tables {
    strategies: {
      companyId: string;
      name: string;
      seq: Generated<number>;
      kind: StrategyKind;
      version: string;
      agentId: string | null;
      fault: string | null;
      removed: Generated<boolean>;
      weight: Generated<number>;
      firstWeight: Generated<number>;
      createdAt: Generated<Date>;
    };
    strategyVersions: {
      companyId: string;
      name: string;
      version: string;
      source: string | null;
      declared: Json<Manifest['params']>;
      params: Json<ParameterValues>;
      author: Json<ActorRef>;
      createdAt: Generated<Date>;
    };
    seriesPoints: { companyId: string; about: string; name: string; at: Date; value: number };
  }
}
