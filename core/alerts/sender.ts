import { sql, type RawBuilder, type Selectable } from 'kysely';
import { sha256Hex } from '#base/crypto/hash.ts';
import type { Tables } from '#base/database/database.ts';
import { messageOf as reasonOf } from '#base/errors.ts';
import { repeat, type Stoppable } from '#base/repeat.ts';
import type { Core } from '../core.ts';
import { readSecret } from '../secrets/secrets.ts';
import { ALERTS_TOPIC } from './alert.ts';
import { secretNameOf, type Destination } from './destination.ts';
import { messageOf } from './message.ts';
import { post, POST_TIMEOUT_MS, type Failure } from './post.ts';

/** After a message, what comes within this long leaves together. */
const MERGE_SECONDS = 10;
const RETRY_SECONDS = [5, 15, 60, 300];
const RETRY_AFTER_SECONDS_MAX = 3_600;
const LEASE_SECONDS = (2 * POST_TIMEOUT_MS) / 1_000;
const ALERTS_AT_ONCE_MAX = 500;

type Channel = Selectable<Tables['alertChannels']>;

const inSeconds = (seconds: number): RawBuilder<Date> => sql`now() + ${seconds} * interval '1 second'`;

/** Any number of processes may send: moving `nextAt` on gives a channel to one of them. */
function claimChannels({ db }: Core): Promise<Channel[]> {
  return db
    .updateTable('alertChannels')
    .set({ nextAt: inSeconds(LEASE_SECONDS) })
    .where('nextAt', '<=', sql<Date>`now()`)
    .where('id', 'in', (query) => query.selectFrom('alerts').select('channelId'))
    .returningAll()
    .execute();
}

async function waitingFor({ db }: Core, channel: Channel): Promise<Selectable<Tables['alerts']>[]> {
  await sql`
    delete from alerts where channel_id = ${channel.id} and (created_at < now() - interval '24 hours'
      or exists (select from approvals where id = approval_id and status <> 'pending'))`.execute(db);
  return db
    .selectFrom('alerts')
    .selectAll()
    .where('channelId', '=', channel.id)
    .orderBy('id')
    .limit(ALERTS_AT_ONCE_MAX)
    .execute();
}

async function send(
  core: Core,
  origin: string,
  channel: Channel,
  waiting: Selectable<Tables['alerts']>[],
  signal: AbortSignal,
): Promise<Failure | undefined> {
  const { db } = core;
  const { companyId } = channel;
  const destination = (await readSecret({ core, db, companyId }, secretNameOf(channel.id)))!
    .value as Destination;
  const { name } = await db
    .selectFrom('companies')
    .select('name')
    .where('id', '=', companyId)
    .executeTakeFirstOrThrow();
  const url = `${origin}/c/${companyId}`;
  const delivery = {
    id: `alert_${sha256Hex([channel.id, ...waiting.map(({ id }) => id)].join()).slice(0, 32)}`,
    companyId,
    message: messageOf({ name, url }, waiting),
    alerts: waiting.map(({ topic, title, detail, page, createdAt }) => ({
      topic,
      title,
      detail,
      url: url + page,
      at: createdAt,
    })),
  };
  return post(destination, channel.ownNetwork, delivery, signal);
}

async function serve(core: Core, origin: string, channel: Channel, signal: AbortSignal): Promise<void> {
  const { db } = core;
  const update = db.updateTable('alertChannels').where('id', '=', channel.id);
  const waiting = await waitingFor(core, channel);
  if (waiting.length === 0) return void (await update.set({ nextAt: inSeconds(0) }).execute());

  const failure = await send(core, origin, channel, waiting, signal).catch((error: unknown): Failure => ({
    problem: reasonOf(error),
  }));
  if (failure && signal.aborted) return void (await update.set({ nextAt: inSeconds(0) }).execute());
  if (failure) {
    const pause = RETRY_SECONDS[channel.failures] ?? RETRY_SECONDS.at(-1)!;
    const nextAt = inSeconds(
      Math.max(pause, Math.min(failure.retryAfterSeconds ?? 0, RETRY_AFTER_SECONDS_MAX)),
    );
    await update.set({ nextAt, failures: channel.failures + 1, problem: failure.problem }).execute();
  } else {
    await db
      .deleteFrom('alerts')
      .where(
        'id',
        'in',
        waiting.map(({ id }) => id),
      )
      .execute();
    await update
      .set({ nextAt: inSeconds(MERGE_SECONDS), failures: 0, problem: null, deliveredAt: new Date() })
      .execute();
  }
  core.live.publish(channel.companyId, ['channel']);
}

/** Delivers alerts at least once. `origin` is what their links begin with. A slow channel holds up no other. */
export function startAlertSender(core: Core, origin: string): Stoppable {
  const shutdown = new AbortController();
  const sending = new Set<Promise<void>>();
  const loop = repeat(core.log, 'sending alerts', 1_000, async () => {
    for (const channel of await claimChannels(core)) {
      const work: Promise<void> = serve(core, origin, channel, shutdown.signal)
        .catch((error: unknown) => core.log.warn({ err: error }, 'an alert could not be sent'))
        .finally(() => sending.delete(work));
      sending.add(work);
    }
  });
  const unsubscribe = core.notifications.subscribe(ALERTS_TOPIC, loop.hurry);
  return {
    async stop() {
      unsubscribe();
      shutdown.abort();
      await loop.stop();
      await Promise.all(sending);
    },
  };
}
