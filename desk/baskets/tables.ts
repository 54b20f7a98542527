import type { Generated } from 'kysely';
import type { Json } from '#base/database/database.ts';
import type { Cash, Price, Size } from '#base/money/index.ts';
import type { Outcome } from '#markets/order.ts';
import type { LegProgress } from '#strategies/baskets/progress.ts';
import type { StatedReason } from '../proposals/proposal.ts';
import type { Authored, JsonWithDefault } from '../schema/tables.ts';
import type { BasketStatus, StoredBasketVerdict } from './basket.ts';

export interface StoredLeg {
  readonly market: string;
  readonly outcome: Outcome;
  readonly price: Price;
}

declare module '#base/database/database.ts' {
  interface Tables {
    basketIdeas: Authored & {
      market: string;
      strategy: string;
      version: string;
      legs: Json<StoredLeg[]>;
      payout: Price;
      cost: Price | null;
      reason: string;
      shadow: boolean;
      at: Date;
    };
    baskets: Authored & {
      clientId: string;
      inputHash: string;
      legs: Json<StoredLeg[]>;
      sizeAsked: Size;
      payout: Price;
      reason: string;
      ideaId: string | null;
      strategy: string | null;
      ideaAt: Date | null;
      size: Size;
      unwindLossMax: Cash;
      status: Generated<BasketStatus>;
      statusReason: string | null;
      alert: string | null;
      denials: JsonWithDefault<StatedReason[]>;
      verdicts: JsonWithDefault<StoredBasketVerdict[]>;
      approvalId: string | null;
      acceptedAt: Date | null;
      progress: JsonWithDefault<LegProgress[]>;
      isOpen: Generated<boolean>;
    };
  }
}
