import type { Generated } from 'kysely';
import type { Json, NullableJson } from '#base/database/database.ts';
import type { Cash } from '#base/money/index.ts';
import type { ActorRef } from '../actions/actor.ts';
import type { AccessLevel } from '../actions/permissions.ts';
import type { ApprovalStatus } from '../approvals/approval.ts';
import type { Gap } from '../audit/gaps.ts';
import type { Goal, GoalTarget } from '../goals/goal.ts';

export interface CompanyRow {
  id: string;
  companyId: string;
  createdAt: Generated<Date>;
}

declare module '#base/database/database.ts' {
  interface Tables {
    people: {
      id: string;
      name: string;
      email: string;
      operator: boolean;
      passwordHash: string | null;
      createdAt: Generated<Date>;
    };
    authSessions: { userId: string; token: string };
    signInLinks: { tokenHash: string; personId: string; expiresAt: Date };
    apiTokens: {
      id: string;
      personId: string;
      name: string;
      tokenHash: string;
      /** False after a restore, which may have brought back a revoked one. */
      confirmed: Generated<boolean>;
      createdAt: Generated<Date>;
    };
    restores: { id: string; gap: Json<Gap>; settled: boolean };
    companies: {
      id: string;
      name: string;
      mission: string;
      strategy: string;
      monthlyBudget: Cash | null;
      monthlyTokens: number | null;
      createdAt: Generated<Date>;
    };
    members: { companyId: string; personId: string; level: AccessLevel };
    goals: CompanyRow & {
      parentId: string | null;
      title: string;
      description: string;
      target: NullableJson<GoalTarget>;
      status: Generated<Goal['status']>;
    };
    approvals: CompanyRow & {
      kind: string;
      subjectId: string;
      summary: string;
      terms: Json<Record<string, unknown>>;
      status: Generated<ApprovalStatus>;
      requestedBy: Json<ActorRef>;
      /** The agent that an approval wakes. */
      askerId: string | null;
      rationale: string | null;
      decidedBy: NullableJson<ActorRef>;
      reason: string | null;
      expiresAt: Date;
      decidedAt: Date | null;
    };
    idempotentReplies: {
      chainId: string;
      action: string;
      clientId: string;
      inputHash: string;
      reply: NullableJson<unknown>;
    };
    secrets: { companyId: string; name: string; label: string; encrypted: Buffer; updatedAt: Date };
    auditHeads: { chainId: string; seq: number; hash: Buffer };
    auditEntries: {
      chainId: string;
      seq: number;
      at: Date;
      actorKind: ActorRef['kind'];
      actorId: string | null;
      actorName: string;
      action: string;
      subject: string;
      cause: string | null;
      data: string;
      hash: Buffer;
    };
    auditCheckpoints: { chainId: string; seq: number; hash: string; signature: string };
  }
}
