import { sql } from 'kysely';
import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { problemWithUrl } from '#base/guarded-fetch/index.ts';
import { newId } from '#base/ids.ts';
import type { Change } from '../actions/change.ts';
import { id, name, time } from '../actions/fields.ts';
import { notFound, type InCompany } from '../actions/lookup.ts';
import { invalidField } from '../actions/validate.ts';
import { lockCompany } from '../companies/company.ts';
import { putSecret, readSecret } from '../secrets/secrets.ts';
import { alertTopics, channelKind } from './alert.ts';
import { secretNameOf, type Destination } from './destination.ts';

const CHANNELS_MAX = 20;

export const channelFields = {
  name,
  topics: z.array(z.enum(alertTopics)).max(alertTopics.length),
  digestHour: z.int().min(0).max(23).describe('In UTC.'),
};

export const channelSchema = z
  .object({
    id,
    ...channelFields,
    kind: channelKind,
    host: z.string().describe('The rest of its address is never given back.'),
    ownNetwork: z.boolean(),
    waiting: z.int().describe('Alerts that it has not yet taken.'),
    deliveredAt: time.nullable(),
    problem: z.string().nullable().describe('Why the last try failed.'),
  })
  .meta({ id: 'AlertChannel' });
type Channel = z.output<typeof channelSchema>;
type Settings = Pick<Channel, 'name' | 'topics' | 'digestHour' | 'ownNetwork'>;

export const waiting = sql<number>`(select count(*) from alerts where channel_id = alert_channels.id)`.as(
  'waiting',
);

export function readChannel({ db, companyId }: InCompany, channelId: string): Promise<Channel> {
  return db
    .selectFrom('alertChannels')
    .selectAll()
    .select(waiting)
    .where((row) => row.and({ companyId, id: channelId }))
    .executeTakeFirstOrThrow(notFound('alert channel'));
}

export function checkAddress(given: string, ownNetwork: boolean): void {
  const url = new URL(given);
  const problem =
    problemWithUrl(url, ownNetwork) ??
    (url.protocol === 'http:' && !ownNetwork ? 'plain http can be read on the way' : undefined);
  if (problem === undefined) return;
  const remedy = problemWithUrl(url, true) === undefined ? ', which only the operator can allow' : '';
  throw invalidField('to.url', problem + remedy);
}

export async function addChannel(
  change: Change,
  settings: Settings,
  destination: Destination,
): Promise<Channel> {
  const { db, companyId } = change;
  await lockCompany(change);
  const others = await db
    .selectFrom('alertChannels')
    .select('id')
    .where('companyId', '=', companyId)
    .execute();
  if (others.length >= CHANNELS_MAX)
    throw new Refusal('too_many', `A company may have ${CHANNELS_MAX} alert channels.`);
  const channel = { ...settings, id: newId(), kind: destination.kind, host: new URL(destination.url).host };
  await db
    .insertInto('alertChannels')
    .values({ ...channel, companyId })
    .execute();
  await putSecret(change, secretNameOf(channel.id), { label: channel.host, value: destination });
  change.record('alertChannels.add', { subject: `channel:${channel.id}`, data: channel });
  return readChannel(change, channel.id);
}

/** A company that is made from another, as by going live, alerts the same people. */
export async function copyChannels(change: Change, fromCompanyId: string): Promise<void> {
  const channels = await change.db
    .selectFrom('alertChannels')
    .select(['id', 'name', 'topics', 'digestHour', 'ownNetwork'])
    .where('companyId', '=', fromCompanyId)
    .orderBy('id')
    .execute();
  for (const { id: channelId, ...settings } of channels) {
    const secret = await readSecret(change.within(fromCompanyId), secretNameOf(channelId));
    await addChannel(change, settings, secret!.value as Destination);
  }
}
