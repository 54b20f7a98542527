import { randomUUID } from 'node:crypto';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import * as fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { readSettings } from '#base/settings.ts';
import { toOpenApiPath } from '#core/actions/openapi.ts';
import { hire, holdLocks, newCompany, newPerson, query, refusal, shell } from '#core/company.fixtures.ts';
import type { Api } from '#testing/api.ts';
import { ADMIN_TOKEN, useInstance } from '#testing/instance.ts';
import { createServer } from './server.ts';

const vigil = useInstance();

async function sendRaw(
  company: Api,
  route: string,
  body?: string | Uint8Array<ArrayBuffer>,
  type = 'application/json',
) {
  const [method, path] = route.split(' ');
  const headers = {
    authorization: `Bearer ${ADMIN_TOKEN}`,
    ...(body !== undefined && { 'content-type': type }),
  };
  const response = await fetch(company.url + company.prefix + path, { method, headers, body });
  return { status: response.status, body: await response.json() };
}

describe('bad input', () => {
  const agent = (fields: object) =>
    JSON.stringify({ name: 'A', role: 'clerk', runtime: shell('true'), ...fields });
  const beat = (fields: object) => agent({ heartbeats: [{ name: 'Beat', ...fields }] });
  const nested = '['.repeat(500_000) + ']'.repeat(500_000);
  const id = randomUUID();

  test('gets a 4xx that names the cause, and changes nothing', async () => {
    const company = await newCompany(vigil);
    const cases: [
      route: string,
      body: string | Uint8Array<ArrayBuffer> | undefined,
      words: string,
      status?: number,
    ][] = [
      ['POST /tickets', undefined, 'title: is required'],
      ['POST /tickets', '', 'title: is required'],
      ['POST /tickets', '{"title": null}', 'title: '],
      ['POST /tickets', '{"title": 7, "body": []}', '; body: '],
      ['POST /tickets', '{"title": "  "}', 'title: must not be blank'],
      ['POST /tickets', '{"title": "A", "colour": "red"}', 'colour: is not a known field'],
      ['POST /tickets', '{"title": "A", "__proto__": {"body": "B"}}', '__proto__: is not a known field'],
      ['POST /tickets', '{"title": "A\\u0000"}', 'title: must be valid text'],
      ['POST /tickets', '{"title": "A\\ud800"}', 'title: must be valid text'],
      ['POST /tickets', JSON.stringify({ title: 'A'.repeat(501) }), 'title: must be at most 500'],
      ['POST /tickets', JSON.stringify({ title: 'A', body: 'B'.repeat(2_000_000) }), '2 MB', 413],
      ['POST /tickets', `{"title": "A", "body": ${nested}}`, 'body: is nested more than 20 deep'],
      ['POST /tickets', '{"title": "A", "assigneeId": "7"}', 'assigneeId: must be an id'],
      ['POST /tickets', '{"title": "A",}', 'not valid JSON'],
      ['POST /tickets', Buffer.from('{"title": "caf\xe9"}', 'latin1'), 'not valid for encoding utf-8'],
      ['POST /tickets', 'null', 'must be a JSON object'],
      ['POST /tickets', nested, 'must be a JSON object'],
      ['POST /tickets?assigneeId=7', '{"title": "A"}', 'assigneeId: is in the query'],
      ['PATCH ', undefined, 'It can change name, mission'],
      [`PATCH /tickets/${id}`, `{"id": "${randomUUID()}"}`, 'id: is already given by the path'],
      [`PATCH /tickets/${id}`, '{"status": "finished"}', 'status: '],
      [`POST /approvals/${id}/reject`, '{}', 'reason: is required'],
      ...[30, '1e3', '0.0000001', '$5', '', '9'.repeat(400)].map(
        (monthlyBudget): [string, string, string] => [
          'POST /agents',
          agent({ monthlyBudget }),
          'monthlyBudget: must be a decimal string',
        ],
      ),
      ['POST /agents', agent({ monthlyBudget: '-1' }), 'monthlyBudget: must be from 0'],
      ['POST /agents', agent({ timeoutSeconds: 0.5 }), 'timeoutSeconds: '],
      ['POST /agents', agent({ runtime: undefined }), 'runtime: is required'],
      ['POST /agents', agent({ runtime: { kind: 'magic' } }), 'runtime.kind: '],
      ['POST /agents', agent({ runtime: shell('\0') }), 'runtime.args[1]: '],
      ['POST /agents', agent({ heartbeats: Array(600_000).fill({}) }), 'heartbeats: takes the request past'],
      ['POST /agents', beat({}), 'heartbeats[0]: must have either'],
      ['POST /agents', beat({ cron: '* * * * * *' }), 'heartbeats[0].cron: '],
      ['POST /agents', beat({ cron: '0 0 31 2 *' }), 'heartbeats[0].cron: '],
      ['POST /agents', beat({ cron: '0 9 * * *', timeZone: 'Mars/Olympus' }), 'heartbeats[0].timeZone: '],
      ['POST /members', '{"email": "nobody", "level": "owner"}', 'email: '],
      ['GET /tickets/7', undefined, 'id: must be an id'],
      ['GET /tickets/%00', undefined, 'id: must be an id'],
      ['GET /tickets/%ff', undefined, '%ff'],
      [`GET /tickets/${'7'.repeat(500)}`, undefined, 'There is no route', 404],
      ...['0', '501', '1.5', 'ten', '', '1&limit=2'].map((limit): [string, undefined, string] => [
        `GET /tickets?limit=${limit}`,
        undefined,
        'limit: must be a whole number from 1 to 500',
      ]),
      ['GET /tickets?cursor=7', undefined, 'cursor: '],
      [`GET /audit?cursor=${id}`, undefined, 'cursor: '],
      ['GET /audit?subject=%00', undefined, 'subject: '],
      ['GET /tickets?page=2', undefined, 'page: is not a known field'],
      ['GET /nothing', undefined, 'There is no route', 404],
      ['PUT /tickets', '{}', 'There is no route', 404],
    ];
    for (const [route, body, words, status = 400] of cases) {
      const name = `${route} ${String(body)}`.slice(0, 200);
      expect.soft(await sendRaw(company, route, body), name).toEqual(refusal(status, words));
    }
    expect(await sendRaw(company, 'POST /tickets', 'title=A', 'text/plain')).toEqual(
      refusal(400, 'Content-Type'),
    );
    expect(await vigil.api.inCompany('7').send('GET', '/tickets')).toEqual(refusal(404, 'no such company'));
    expect(await company.list('/audit')).toHaveLength(1);
    expect([...(await company.list('/tickets')), ...(await company.list('/agents'))]).toEqual([]);
  });

  test('in any field of any action never gets a 5xx', async () => {
    const company = await newCompany(vigil);
    const { id: agentId } = await hire(company);
    const { id: ticketId } = await company.post('/tickets', { title: 'A' });
    const { id: goalId } = await company.post('/goals', { title: 'A' });
    const { actions } = vigil.instance.core.registry;
    const targets = [
      ['companies.update', '', {}],
      ['agents.update', `/agents/${agentId}`, {}],
      ['goals.update', `/goals/${goalId}`, {}],
      ['tickets.update', `/tickets/${ticketId}`, {}],
      ['tickets.create', '/tickets', { title: 'A' }],
      ['costs.book', '/costs', { clientId: 'c', agentId, amount: '1' }],
    ] as const;
    const odd = fc.oneof(
      fc.jsonValue(),
      fc.string({ unit: 'binary' }),
      fc.constantFrom(agentId, '\ud800', '1e9', 2 ** 53),
    );
    const property = fc.property(
      fc.constantFrom(...targets),
      fc.nat(),
      odd,
      async ([name, path, base], pick, value) => {
        const { input, route } = actions.get(name)!;
        const fields = Object.keys(input.shape);
        const reply = await company.send(route.split(' ')[0]!, path, {
          ...base,
          [fields[pick % fields.length]!]: value,
        });
        expect(reply.status).toBeLessThan(500);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 150 });
    expect((await company.get('/audit/verification')).whole).toBe(true);
  });

  test('awkward text is stored as given, with or without a byte-order mark', async () => {
    const company = await newCompany(vigil);
    const title = `'); drop table tickets; -- <b> "é" \\u0000 \u2028 😀`;
    await sendRaw(company, 'POST /tickets', `\uFEFF${JSON.stringify({ title })}\r\n`);
    expect(await company.list('/tickets')).toMatchObject([{ title }]);
    expect((await company.list('/audit'))[0].data).toEqual({ title });
    expect((await company.get('/audit/verification')).whole).toBe(true);
  });
});

test('a database connection lost during a request gives 503 and changes nothing', async () => {
  const company = await newCompany(vigil);
  const lock = await holdLocks(
    vigil,
    `select from audit_heads where chain_id = '${company.companyId}' for update`,
  );
  const reply = company.send('POST', '/tickets', { title: 'Lost' });
  const cut = `select pg_terminate_backend(pid) from pg_stat_activity
    where datname = current_database() and wait_event_type = 'Lock'`;
  await expect.poll(() => query(vigil, cut)).toHaveLength(1);
  expect(await reply).toEqual(refusal(503, 'database'));
  await lock.release();
  expect(await company.list('/tickets')).toEqual([]);
});

test('replies may be neither framed nor cached, and an unknown route asks who is calling first', async () => {
  const response = await fetch(`${vigil.instance.url}/api/v1/nothing`);
  expect(response.status).toBe(401);
  expect(Object.fromEntries(response.headers)).toMatchObject({
    'content-security-policy': "default-src 'none'; frame-ancestors 'none'",
    'cache-control': 'no-store',
  });
});

test('health answers 503 until the instance is ready', async () => {
  let ready = false;
  const app = await createServer(vigil.instance.core, readSettings({}), () => (ready ? 'ready' : 'starting'));
  onTestFinished(() => app.close());
  expect((await app.inject('/api/health')).statusCode).toBe(503);
  ready = true;
  expect((await app.inject('/api/health')).statusCode).toBe(200);
});

describe('the OpenAPI document', () => {
  const read = async (): Promise<any> => (await fetch(`${vigil.instance.url}/api/openapi.json`)).json();

  test('has exactly the routes that Fastify has', async () => {
    const routes: string[] = [];
    const watchRoutes = ({ fastify }: any) =>
      fastify.addHook('onRoute', ({ method, url }: any) => {
        for (const each of [method].flat()) if (each !== 'HEAD') routes.push(`${each} ${toOpenApiPath(url)}`);
      });
    subscribe('fastify.initialization', watchRoutes);
    const app = await createServer(vigil.instance.core, () => true);
    unsubscribe('fastify.initialization', watchRoutes);
    await app.close();

    const documented = Object.entries<object>((await read()).paths).flatMap(([path, operations]) =>
      Object.keys(operations).map((method) => `${method.toUpperCase()} ${path}`),
    );
    const mcp = '/api/v1/companies/{companyId}/mcp';
    const onlyRefusing = [`GET ${mcp}`, `DELETE ${mcp}`];
    // The gateway has one route for all its paths, so that an unknown one is refused in the caller's dialect.
    const outsideGateway = (all: string[]) =>
      all.filter((route) => !route.includes('/api/gateway/')).toSorted();
    expect(outsideGateway([...documented, ...onlyRefusing, 'GET /*'])).toEqual(outsideGateway(routes));
  });

  test('resolves every reference, and declares every parameter of a path', async () => {
    const document = await read();
    const references = [...JSON.stringify(document).matchAll(/"\$ref":"(.*?)"/g)].map(([, target]) => target);
    const names = Object.keys(document.components.schemas);
    expect(new Set(references)).toEqual(new Set(names.map((name) => `#/components/schemas/${name}`)));
    for (const [path, operations] of Object.entries<any>(document.paths)) {
      for (const { parameters = [] } of Object.values<any>(operations)) {
        const declared = parameters
          .filter((each: any) => each.in === 'path')
          .map(({ name }: any) => `{${name}}`);
        expect(declared, path).toEqual(path.match(/\{\w+\}/g) ?? []);
      }
    }
    const cost =
      document.paths['/api/v1/companies/{companyId}/costs'].post.requestBody.content['application/json'];
    expect(cost.schema).toMatchObject({
      required: ['clientId', 'agentId', 'amount'],
      properties: { amount: { type: 'string' } },
    });
  });
});

describe('live updates', () => {
  test('name what changed, in that company only, and carry no data', async () => {
    const [company, other] = [await newCompany(vigil), await newCompany(vigil)];
    let heard = '';
    onTestFinished(await company.watch((text) => (heard += text)));
    await other.post('/goals', { title: 'Elsewhere' });
    await company.post('/tickets', { title: 'Private words' });
    await expect.poll(() => heard).toMatch(/^data: \{"topics":\[.*"ticket".*\]\}\n\n/m);
    expect(heard).not.toMatch(/goal|Private/);
  });

  test('are refused to strangers, and end for a member who is removed', async () => {
    const company = await newCompany(vigil);
    const member = await newPerson(vigil, company);
    expect(await company.withToken(undefined).send('GET', '/events')).toEqual(refusal(401));

    const headers = { authorization: `Bearer ${member.token}` };
    const stream = await fetch(`${company.url}${company.prefix}/events`, { headers });
    expect(stream.headers.get('content-type')).toBe('text/event-stream');
    await company.delete(`/members/${member.id}`);
    await expect(stream.text()).rejects.toThrow('terminated');
    expect(await member.api.send('GET', '/events')).toEqual(refusal(404));
  });
});
