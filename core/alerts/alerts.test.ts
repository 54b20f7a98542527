import { Webhook } from 'standardwebhooks';
import { expect, test } from 'vitest';
import { useInstance } from '#testing/instance.ts';
import { hire, newCompany, newPerson, query, refusal, times } from '../company.fixtures.ts';
import { addChannel } from './alerts.fixtures.ts';
import { sendDigests } from './digest.ts';
import { messageOf } from './message.ts';

const PUBLIC = 'https://vigil.example.com';
const vigil = useInstance(() => ({ VIGIL_PUBLIC_URL: PUBLIC }));

/** Spends a new agent's budget, which puts a request to the board. */
async function request(company, name = 'Clerk') {
  const { id: agentId } = await hire(company, { name, monthlyBudget: '1' });
  await company.post('/costs', { clientId: agentId, agentId, amount: '1' });
  return company.find('/approvals', ({ subjectId }) => subjectId === agentId);
}

test('each kind gets a request in its own form, as plain text, with a link that holds no secret', async () => {
  const company = await newCompany(vigil, { name: 'Acme' });
  const [telegram, ntfy, slack, webhook] = [
    await addChannel(vigil, company, {
      to: (url) => ({ kind: 'telegram', url, botToken: '12:made-up', chatId: '-7' }),
    }),
    await addChannel(vigil, company, {
      to: (url) => ({ kind: 'ntfy', url: `${url}/made-up-topic`, token: 'tk_made-up' }),
    }),
    await addChannel(vigil, company, { to: (url) => ({ kind: 'slack', url: `${url}/services/made-up` }) }),
    await addChannel(vigil, company),
  ];
  const { id, summary } = await request(company, '<!channel> *Zoë*');
  const [title, link] = [`Acme: ${summary}`, `${PUBLIC}/c/${company.companyId}/inbox/${id}`];

  const toTelegram = await telegram.next();
  expect(toTelegram.path).toBe('/bot12:made-up/sendMessage');
  expect(toTelegram.body).toEqual({
    chat_id: '-7',
    text: expect.stringContaining(title),
    link_preview_options: { is_disabled: true },
  });
  expect(toTelegram.body.text.split('\n').at(-1)).toBe(link);
  expect(await ntfy.next()).toMatchObject({
    path: '/',
    headers: { authorization: 'Bearer tk_made-up' },
    body: { topic: 'made-up-topic', title, click: link, priority: 4 },
  });
  expect((await slack.next()).body).toMatchObject({
    text: expect.stringContaining('&lt;!channel&gt; *Zoë*'),
    mrkdwn: false,
  });
  const { raw, headers } = await webhook.next();
  expect(new Webhook(webhook.secret).verify(raw, headers)).toMatchObject({
    version: 1,
    data: { title, url: link },
  });

  const shown = JSON.stringify([await company.list('/alert-channels'), await company.list('/audit')]);
  for (const secret of ['made-up', webhook.secret]) expect(shown).not.toContain(secret);
});

test('a burst is merged, without the requests that were decided meanwhile, and reaches no other company', async () => {
  const [company, other] = [await newCompany(vigil), await newCompany(vigil)];
  const [channel, theirs, deaf] = [
    await addChannel(vigil, company),
    await addChannel(vigil, other),
    await addChannel(vigil, company, { topics: ['halts'] }),
  ];
  await query(
    vigil,
    `update alert_channels set next_at = now() + interval '1 hour' where id = '${channel.id}'`,
  );
  const [decided] = await times(12, (index) => request(company, `Clerk ${index}`));
  await company.post(`/approvals/${decided.id}/reject`, { reason: 'No.' });
  await query(vigil, `update alert_channels set next_at = now() where id = '${channel.id}'`);

  const { data } = (await channel.next()).body;
  expect(data).toMatchObject({ title: 'Test company: 11 alerts', url: expect.stringMatching(/\/inbox$/) });
  expect(data.body).toMatch(/and 3 more$/);
  expect(
    await query(
      vigil,
      `select from alert_channels where id = '${channel.id}' and next_at > now() + interval '2 seconds'`,
    ),
  ).toHaveLength(1);
  expect([channel.posts.length, theirs.posts.length, deaf.posts.length]).toEqual([1, 0, 0]);
});

test('trouble leads a merged message, and every message keeps to a size', () => {
  const asked = {
    topic: 'requests',
    title: '🐑'.repeat(500),
    detail: 'x'.repeat(5_000),
    page: '/inbox/1',
  } as const;
  const company = { name: 'Acme', url: '/c/1' };
  const { body, url } = messageOf(company, [
    ...Array(20).fill(asked),
    { ...asked, topic: 'halts', title: 'Halted' },
  ]);
  expect([body.split('\n')[0], url, body.isWellFormed()]).toEqual(['• Halted', '/c/1', true]);
  const alone = messageOf(company, [asked]);
  expect(alone.title.length + alone.body.length).toBeLessThanOrEqual(1_100);
});

test('a failed delivery says why, outlasts a restart, and is sent again under the same id', async () => {
  const company = await newCompany(vigil);
  const channel = await addChannel(vigil, company, { statuses: [503] });
  await company.post(`/alert-channels/${channel.id}/test`);
  const failed = await channel.next();
  expect(await channel.state()).toMatchObject({
    waiting: 1,
    problem: expect.stringContaining('answered 503'),
    deliveredAt: null,
  });
  await vigil.restart();
  expect((await channel.next()).headers['webhook-id']).toBe(failed.headers['webhook-id']);
  expect(await channel.state()).toMatchObject({ waiting: 0, problem: null });
});

test('the digest is sent once a day, however many look', async () => {
  const company = await newCompany(vigil);
  await request(company);
  const channel = await addChannel(vigil, company, { topics: ['digest'] });
  await query(
    vigil,
    `update alert_channels set digested_at = now() - interval '25 hours' where id = '${channel.id}'`,
  );
  await times(3, () => sendDigests(vigil.instance.core));
  const { alerts } = (await channel.next()).body.data;
  expect(alerts).toMatchObject([
    { detail: expect.stringMatching(/Requests waiting: 1\. Agents paused: 1\.\n.* spent \$1/) },
  ]);
  await sendDigests(vigil.instance.core);
  expect(await channel.state()).toMatchObject({ waiting: 0 });
});

test('a private or unencrypted address is only for the operator, and a bad one is refused by name', async () => {
  const company = await newCompany(vigil);
  const { api } = await newPerson(vigil, company, 'owner');
  const add = (to: object, more = {}) => api.send('POST', '/alert-channels', { name: 'Phone', to, ...more });
  expect(await add({ kind: 'webhook', url: vigil.instance.url })).toEqual(
    refusal(400, 'only the operator can allow'),
  );
  expect(await add({ kind: 'webhook', url: vigil.instance.url }, { ownNetwork: true })).toEqual(refusal(403));
  expect(await add({ kind: 'slack', url: 'http://hooks.example.test/a' })).toEqual(
    refusal(400, 'plain http'),
  );
  expect(await add({ kind: 'ntfy', url: 'https://ntfy.example.test/' })).toEqual(
    refusal(400, 'must end in the topic'),
  );
  expect(await add({ kind: 'telegram', botToken: '../x', chatId: '1' })).toEqual(refusal(400, 'to.botToken'));
});
