import { sql } from 'kysely';
import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { defineCommand, defineHandoff, defineQuery } from '../actions/action.ts';
import { makeChange } from '../actions/change.ts';
import { id } from '../actions/fields.ts';
import { pageOf, paging, readPage } from '../actions/paging.ts';
import { can } from '../actions/permissions.ts';
import type { Extension } from '../registry.ts';
import { removeSecret } from '../secrets/secrets.ts';
import { newSecret } from '../webhooks/secret.ts';
import { alertTopics, raiseAlert } from './alert.ts';
import { addChannel, channelFields, channelSchema, checkAddress, readChannel, waiting } from './channels.ts';
import { destinationSchema, secretNameOf } from './destination.ts';
import { sendDigests } from './digest.ts';
import { watchTroubles } from './troubles.ts';

const actions = [
  defineQuery({
    name: 'alertChannels.list',
    summary: 'List where alerts go, and how each last delivery went',
    route: 'GET /alert-channels',
    access: { ...can.read, agents: 'never' },
    input: z.strictObject(paging),
    output: pageOf(channelSchema),
    handler: ({ db, companyId }, page) =>
      readPage(
        db.selectFrom('alertChannels').selectAll().select(waiting).where('companyId', '=', companyId),
        page,
      ),
  }),
  // A command would put its input, and so the address, in the audit trail.
  defineHandoff({
    name: 'alertChannels.add',
    summary:
      'Send alerts to Telegram, ntfy, Slack or a webhook. The address is encrypted, and can never be read back',
    route: 'POST /alert-channels',
    creates: true,
    access: can.manage,
    input: z.strictObject({
      name: channelFields.name,
      to: destinationSchema,
      topics: channelFields.topics.default([...alertTopics]),
      digestHour: channelFields.digestHour.default(8),
      ownNetwork: z
        .boolean()
        .default(false)
        .describe('Allows a private address and plain HTTP. Only the operator may set it.'),
    }),
    output: channelSchema.extend({
      secret: z.string().optional().describe("A webhook's signing secret, shown only here."),
    }),
    async handler({ core, companyId, actor }, { to, ...settings }) {
      if (settings.ownNetwork && !actor.operator)
        throw new Refusal('forbidden', "ownNetwork: only the instance's operator may set it");
      checkAddress(to.url, settings.ownNetwork);
      const secret = to.kind === 'webhook' ? newSecret() : undefined;
      return {
        ...(await makeChange(core, companyId, actor, (change) =>
          addChannel(change, settings, { ...to, secret }),
        )),
        secret,
      };
    },
  }),
  defineCommand({
    name: 'alertChannels.update',
    summary: "Change a channel's name, its topics or the hour of its digest",
    route: 'PATCH /alert-channels/:id',
    access: can.manage,
    subject: 'channel',
    input: z.strictObject(channelFields).partial().extend({ id }),
    output: channelSchema,
    async handler(change, changes) {
      await readChannel(change, changes.id);
      await change.db.updateTable('alertChannels').set(changes).where('id', '=', changes.id).execute();
      return readChannel(change, changes.id);
    },
  }),
  defineCommand({
    name: 'alertChannels.test',
    summary: 'Send a test alert now. The channel then shows how it went',
    route: 'POST /alert-channels/:id/test',
    access: can.manage,
    subject: 'channel',
    input: z.strictObject({ id }),
    output: channelSchema,
    async handler(change, channel) {
      await readChannel(change, channel.id);
      await raiseAlert(
        change,
        { topic: 'test', title: 'A test', detail: `${change.actor.name} sent it.`, page: '/inbox' },
        channel.id,
      );
      await change.db
        .updateTable('alertChannels')
        .set({ nextAt: sql`now()` })
        .where('id', '=', channel.id)
        .execute();
      return readChannel(change, channel.id);
    },
  }),
  defineCommand({
    name: 'alertChannels.remove',
    summary: 'Remove a channel, and erase its address',
    route: 'DELETE /alert-channels/:id',
    access: can.manage,
    subject: 'channel',
    input: z.strictObject({ id }),
    output: z.object({ id }),
    async handler(change, channel) {
      await readChannel(change, channel.id);
      await change.db.deleteFrom('alertChannels').where('id', '=', channel.id).execute();
      await removeSecret(change, secretNameOf(channel.id));
      return channel;
    },
  }),
];

export const alertExtension: Extension = {
  actions,
  chores: [
    { name: 'watching for trouble', pauseMs: 5_000, run: watchTroubles },
    { name: 'writing digests', pauseMs: 60_000, run: sendDigests },
  ],
};
