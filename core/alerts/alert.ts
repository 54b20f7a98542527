import { sql, type Generated } from 'kysely';
import { z } from 'zod';
import type { NullableJson } from '#base/database/database.ts';
import { notification } from '#base/database/notifications.ts';
import type { InCompany } from '../actions/lookup.ts';
import type { CompanyRow } from '../schema/tables.ts';

export const ALERTS_TOPIC = 'alerts';
export const alertTopics = ['requests', 'halts', 'breaches', 'feeds', 'digest'] as const;
export const channelKind = z.enum(['telegram', 'ntfy', 'slack', 'webhook']);
export type AlertTopic = (typeof alertTopics)[number];

export interface Alert {
  readonly topic: AlertTopic | 'test';
  readonly title: string;
  readonly detail: string;
  /** Under the company's address, such as `/inbox`. */
  readonly page: string;
  /** It is dropped unsent once this request has been decided. */
  readonly approvalId?: string | null;
}

/** Something that is wrong for a while, such as a dead feed. People hear of it once it has lasted, and when it ends. */
export interface Trouble extends Alert {
  readonly key: string;
  readonly afterSeconds: number;
}

/** How a distribution has its say in alerts. */
export interface AlertSource {
  readonly name: string;
  readonly troubles?: (company: InCompany) => Promise<Trouble[]>;
  /** Lines for the daily digest. */
  readonly digest?: (company: InCompany) => Promise<string[]>;
}

declare module '#base/database/database.ts' {
  interface Tables {
    alertChannels: CompanyRow & {
      name: string;
      kind: z.output<typeof channelKind>;
      host: string;
      ownNetwork: boolean;
      topics: AlertTopic[];
      digestHour: number;
      digestedAt: Generated<Date>;
      nextAt: Generated<Date>;
      failures: Generated<number>;
      problem: string | null;
      deliveredAt: Date | null;
    };
    alerts: Required<Alert> & { id: Generated<number>; channelId: string; createdAt: Generated<Date> };
    alertTroubles: { companyId: string; key: string; since: Generated<Date>; told: NullableJson<Alert> };
  }
}

/** Queues an alert, in the transaction that causes it, for one channel or for each that follows its topic. */
export async function raiseAlert(
  { db, companyId }: InCompany,
  alert: Alert,
  channelId?: string,
): Promise<void> {
  const { topic, title, detail, page, approvalId = null } = alert;
  const isChosen = channelId === undefined ? sql`${topic} = any(topics)` : sql`id = ${channelId}`;
  await sql`
    insert into alerts (channel_id, topic, title, detail, page, approval_id)
    select id, ${topic}, ${title}, ${detail}, ${page}, ${approvalId} from alert_channels
    where company_id = ${companyId} and ${isChosen}
    returning ${notification(ALERTS_TOPIC)}`.execute(db);
}
