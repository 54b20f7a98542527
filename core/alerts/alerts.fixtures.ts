import { text } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { serve } from '#base/guarded-fetch/server.fixtures.ts';
import type { Api } from '#testing/api.ts';
import type { TestInstance } from '#testing/instance.ts';
import { query } from '../company.fixtures.ts';

/** Plays the service behind a channel. It answers with each of `statuses` in turn, and then with 200. */
export async function receiver(statuses: number[] = []) {
  const posts: any[] = [];
  const { url } = await serve((request, response) => {
    void text(request).then((raw) => {
      posts.push({ raw, path: request.url, headers: request.headers, body: JSON.parse(raw) });
      response.writeHead(statuses.shift() ?? 200).end();
    });
  });
  return { url, posts };
}

export async function addChannel(
  vigil: TestInstance,
  company: Api,
  { to = (url: string): object => ({ kind: 'webhook', url }), statuses = [] as number[], ...fields } = {},
) {
  const { url, posts } = await receiver(statuses);
  const channel = await company.post('/alert-channels', {
    name: 'Phone',
    to: to(url),
    ownNetwork: true,
    ...fields,
  });
  onTestFinished(async () => void (await company.send('DELETE', `/alert-channels/${channel.id}`)));
  let taken = 0;
  return {
    ...channel,
    posts,
    state: () => company.find('/alert-channels', ({ id }) => id === channel.id),
    /** The next message, without the pause that would come before it. */
    async next() {
      await query(
        vigil,
        `update alert_channels set next_at = now() where id = '${channel.id}' and next_at < now() + interval '16 seconds'`,
      );
      await expect.poll(() => posts.length).toBeGreaterThan(taken);
      const isSending = `select from alert_channels where id = '${channel.id}' and next_at > now() + interval '16 seconds'`;
      await expect.poll(() => query(vigil, isSending)).toEqual([]);
      return posts[taken++];
    },
  };
}
