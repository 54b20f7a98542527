import { randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import type { Api } from '#testing/api.ts';
import { useInstance } from '#testing/instance.ts';
import { registry } from '../../apps/control/instance/registry.ts';
import { auditOf, hire, newCompany, newPerson, refusal, runningAgent, times } from '../company.fixtures.ts';
import { routeOf, type AnyAction } from './action.ts';
import { accessLevels, type Permission } from './permissions.ts';

const vigil = useInstance();

const actions = [...registry.actions.values()];
const inCompany = actions.filter((action) => typeof action.access !== 'string');
const onInstance = actions.filter((action) => typeof action.access === 'string');
const permissionOf = (action: AnyAction) => action.access as Permission;

/** By action name. An unknown field makes a caller who is let in get 400, so nothing is ever changed. */
async function statusesOf(list: AnyAction[], company: Api, token: string | undefined) {
  const replies = list.map(async (action) => {
    const { method, path } = routeOf(action);
    const url = path
      .replace('/api/v1', '')
      .replace(':companyId', company.companyId)
      .replace(/:\w+/, randomUUID());
    const caller = vigil.api.withToken(token);
    const reply = await (method === 'GET'
      ? caller.send(method, `${url}?x=1`)
      : caller.send(method, url, { x: 1 }));
    return [action.name, reply.status];
  });
  return Object.fromEntries(await Promise.all(replies));
}

const expected = (list: AnyAction[], statusOf: (action: AnyAction) => number) =>
  Object.fromEntries(list.map((action) => [action.name, statusOf(action)]));

describe('every registered action', () => {
  test('refuses a caller with no token, or a wrong one', async () => {
    const company = await newCompany(vigil);
    expect(actions.length).toBeGreaterThan(50);
    for (const token of [undefined, 'wrong', 'vigil_run_wrong']) {
      expect(await statusesOf(actions, company, token)).toEqual(expected(actions, () => 401));
    }
  });

  test("hides a company from another's owner and agent", async () => {
    const [company, other] = [await newCompany(vigil), await newCompany(vigil)];
    for (const { token } of [await newPerson(vigil, other, 'owner'), await runningAgent(vigil, other)]) {
      expect(await statusesOf(inCompany, company, token)).toEqual(expected(inCompany, () => 404));
    }
  });

  test.for(accessLevels)('admits a member of level %s only where the permission says', async (level) => {
    const company = await newCompany(vigil);
    const { token } = await newPerson(vigil, company, level);
    expect(await statusesOf(actions, company, token)).toEqual({
      ...expected(inCompany, (action) => (permissionOf(action).levels.includes(level) ? 400 : 403)),
      ...expected(onInstance, (action) => (action.access === 'person' ? 400 : 403)),
    });
  });

  test.for(['clerk', ...registry.roles.keys()])(
    'admits a %s agent only where its role says',
    async (role) => {
      const company = await newCompany(vigil);
      const { token } = await runningAgent(vigil, company, { role });
      const granted = registry.roles.get(role)?.permissions.map(({ name }) => name) ?? [];
      const may = ({ name, agents }: Permission) =>
        agents === 'all' || (agents === 'by-role' && granted.includes(name));
      const statuses = await statusesOf(actions, company, token);
      expect(statuses).toEqual({
        ...expected(inCompany, (action) => (may(permissionOf(action)) ? 400 : 403)),
        ...expected(onInstance, () => 403),
      });
      expect(statuses).toMatchObject({
        'approvals.approve': 403,
        'agents.update': 403,
        'tokens.create': 403,
      });
    },
  );

  test('keeps a viewer to reading', () => {
    const open = inCompany.filter((action) => permissionOf(action).levels.includes('viewer'));
    expect(open.filter((action) => action.kind !== 'query')).toEqual([]);
  });
});

test("one company's records cannot be listed, read, changed or referred to through another", async () => {
  const [ours, theirs] = [await newCompany(vigil), await newCompany(vigil)];
  const { agentId, runId } = await runningAgent(vigil, theirs, { monthlyBudget: '1' });
  const goal = await theirs.post('/goals', { title: 'Theirs' });
  const ticket = await theirs.post('/tickets', { title: 'Theirs' });
  await theirs.post('/costs', { clientId: 'a', agentId, amount: '2' });
  const [approval] = await theirs.list('/approvals');
  const member = await newPerson(vigil, theirs);

  for (const list of ['/agents', '/goals', '/tickets', '/approvals', '/costs', `/runs?agentId=${agentId}`]) {
    expect(await ours.list(list), list).toEqual([]);
  }
  expect(await ours.list(`/audit?subject=ticket:${ticket.id}`)).toEqual([]);
  const byId: [string, string, object?][] = [
    ...[`/agents/${agentId}`, `/runs/${runId}`, `/runs/${runId}/log`].map((path): [string, string] => [
      'GET',
      path,
    ]),
    ['GET', `/tickets/${ticket.id}`],
    ['GET', `/tickets/${ticket.id}/comments`],
    ['GET', `/approvals/${approval.id}`],
    ['PATCH', `/agents/${agentId}`, { name: 'Ours' }],
    ['PATCH', `/goals/${goal.id}`, { title: 'Ours' }],
    ['PATCH', `/tickets/${ticket.id}`, { title: 'Ours' }],
    ['POST', `/tickets/${ticket.id}/comments`, { body: 'Ours' }],
    ['POST', `/approvals/${approval.id}/approve`],
    ['POST', `/approvals/${approval.id}/reject`, { reason: 'Ours' }],
    ...['wake', 'pause', 'resume'].map((verb): [string, string] => ['POST', `/agents/${agentId}/${verb}`]),
    ['DELETE', `/members/${member.id}`],
  ];
  for (const [method, path, body] of byId) {
    expect(await ours.send(method, path, body), `${method} ${path}`).toEqual(refusal(404));
  }
  for (const [path, body, field, id] of [
    ['/tickets', { title: 'A' }, 'assigneeId', agentId],
    ['/tickets', { title: 'A' }, 'goalId', goal.id],
    ['/tickets', { title: 'A' }, 'parentId', ticket.id],
    ['/goals', { title: 'A' }, 'parentId', goal.id],
    ['/agents', { name: 'A', role: 'ceo' }, 'reportsTo', agentId],
    ['/agents', { name: 'A', role: 'ceo' }, 'goalId', goal.id],
    ['/costs', { clientId: 'a', amount: '1' }, 'agentId', agentId],
  ]) {
    expect(await ours.send('POST', path, { ...body, [field]: id })).toEqual(refusal(400, `${field}: `));
  }
  expect(await ours.list('/audit')).toHaveLength(1);
});

test("a change is audited with who made it, and an agent's with its run", async () => {
  const company = await newCompany(vigil);
  const agent = await runningAgent(vigil, company);
  const ticket = await agent.api.post('/tickets', { title: 'Count the cash' });
  await company.patch(`/tickets/${ticket.id}`, { status: 'done' });
  expect(await company.list(`/audit?subject=ticket:${ticket.id}`)).toMatchObject([
    {
      action: 'tickets.update',
      actor: { kind: 'person', name: 'Owner' },
      cause: null,
      data: { status: 'done' },
    },
    { action: 'tickets.create', actor: { kind: 'agent', id: agent.agentId }, cause: `run:${agent.runId}` },
  ]);
});

test('a company id in capitals is the same company, and leaves its audit chain whole', async () => {
  const company = await newCompany(vigil);
  await vigil.api.inCompany(company.companyId.toUpperCase()).post('/tickets', { title: 'Loud' });
  expect(await company.get('/audit/verification')).toMatchObject({ whole: true, entries: 2 });
});

describe('a clientId', () => {
  test('makes twins sent at once one change with one reply', async () => {
    const company = await newCompany(vigil);
    const replies = await times(20, () => company.post('/tickets', { title: 'Once', clientId: 'same' }));
    const tickets = await company.list('/tickets');
    expect(tickets).toHaveLength(1);
    expect(replies).toEqual(replies.map(() => tickets[0]));
    expect(await auditOf(company, 'tickets.create')).toHaveLength(1);
  });

  test('matches a request by its meaning, and refuses another', async () => {
    const company = await newCompany(vigil);
    const { id: agentId } = await hire(company);
    const first = await company.post('/costs', { clientId: 'c', agentId, amount: '1.5' });
    const respelt = { amount: '1.50', description: '', agentId: agentId.toUpperCase(), clientId: 'c' };
    expect(await company.post('/costs', respelt)).toEqual(first);
    expect(await company.send('POST', '/costs', { ...respelt, amount: '2' })).toEqual(
      refusal(409, 'clientId'),
    );
    expect((await company.get('')).spent).toBe('1.50');
  });

  test('is not used up by a refusal, or by another company', async () => {
    const [company, other] = [await newCompany(vigil), await newCompany(vigil)];
    const ticket = { title: 'A', clientId: 'c' };
    await other.post('/tickets', ticket);
    expect(await company.send('POST', '/tickets', { ...ticket, goalId: randomUUID() })).toEqual(refusal(400));
    expect([await company.post('/tickets', ticket)]).toEqual(await company.list('/tickets'));
  });
});

describe('paging', () => {
  test.for([
    ['/tickets', 3],
    ['/tickets', 6],
    ['/audit', 2],
  ] as const)(
    '%s in pages of %i gives each item once, newest first, while more arrive',
    async ([path, limit]) => {
      const company = await newCompany(vigil);
      for (const title of '012345') await company.post('/tickets', { title });
      const titles = [];
      for (let after: string | null = ''; after !== null;) {
        const { items, nextCursor }: any = await company.get(`${path}?limit=${limit}${after}`);
        expect(items.length).toBe(nextCursor ? limit : items.length || 'no empty page');
        titles.push(...items.map((item: any) => item.title ?? item.data.title));
        await company.post('/tickets', { title: 'late' });
        after = nextCursor && `&cursor=${nextCursor}`;
      }
      expect(titles.join('')).toBe('543210');
    },
  );

  test("a cursor past its column's range starts from the newest", async () => {
    const company = await newCompany(vigil);
    const { runId } = await runningAgent(vigil, company);
    expect(await company.get(`/runs/${runId}/log?cursor=999999999999999`)).toMatchObject({
      nextCursor: null,
    });
  });
});
