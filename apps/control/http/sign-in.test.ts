import { randomUUID } from 'node:crypto';
import { beforeEach, describe, expect, test } from 'vitest';
import { auditOf, newCompany, newPerson, query, refusal, times } from '#core/company.fixtures.ts';
import { FAILURES_PER_ACCOUNT_MAX, FAILURES_PER_ADDRESS_MAX } from '#core/people/attempts.ts';
import { useInstance } from '#testing/instance.ts';

const PUBLIC = 'https://vigil.example.com';
const PASSWORD = 'a long made-up password';
const vigil = useInstance(() => ({ VIGIL_LOG_LEVEL: 'silent', VIGIL_PUBLIC_URL: PUBLIC }));

beforeEach(() => query(vigil, 'delete from sign_in_attempts'));

async function send(route: string, body: object, headers = {}, method = 'POST') {
  const response = await fetch(`${vigil.instance.url}/api/auth/${route}`, {
    method,
    headers: { 'content-type': 'application/json', ...headers },
    body: JSON.stringify(body),
  });
  const setCookie = response.headers.getSetCookie()[0] ?? '';
  return {
    status: response.status,
    body: (await response.json()) as any,
    setCookie,
    cookie: setCookie.split(';')[0]!,
  };
}

const me = async (cookie: string) =>
  (await fetch(`${vigil.instance.url}/api/v1/me`, { headers: { cookie } })).json() as any;

async function invite(company, email = `${randomUUID()}@example.test`, level = 'trader') {
  const { id, path } = await company.post('/invitations', { email, level });
  return { id, email, token: path.split('#')[1] };
}

async function joined() {
  const company = await newCompany(vigil);
  const { email, token } = await invite(company);
  const { cookie } = await send('join', { token, name: 'Newcomer', password: PASSWORD });
  return { company, email, token, cookie };
}

describe('an invitation', () => {
  test('makes an account and a member once, and neither its token nor the password is kept', async () => {
    const { company, email, token, cookie } = await joined();
    expect(await me(cookie)).toMatchObject({ email, name: 'Newcomer', operator: false, hasPassword: true });
    expect(await company.list('/members')).toContainEqual(
      expect.objectContaining({ email, level: 'trader' }),
    );
    expect(await auditOf(company, 'invitations.accept')).toMatchObject([{ actor: { name: 'Newcomer' } }]);
    expect(await send('join', { token, name: 'Second', password: PASSWORD })).toMatchObject(
      refusal(404, 'has been used'),
    );
    const stored = JSON.stringify(
      await query(vigil, 'select data from audit_entries union all select people::text from people'),
    );
    for (const secret of [token, PASSWORD]) expect(stored).not.toContain(secret);
  });

  test('outlasts a password that is too short, and is used by one of several at once', async () => {
    const { token } = await invite(await newCompany(vigil));
    expect(await send('join', { token, name: 'A', password: 'short' })).toMatchObject(
      refusal(400, 'password: must have at least 12'),
    );
    const replies = await times(3, () => send('join', { token, name: 'A', password: PASSWORD }));
    expect(replies.filter(({ status }) => status === 200)).toHaveLength(1);
  });

  test("does not open an account that exists, the operator's least of all", async () => {
    const { email, cookie } = await joined();
    const other = await newCompany(vigil);
    const owner = await newPerson(vigil, other, 'owner');
    const { token } = await invite(owner.api, email);
    expect((await send('invitation', { token })).body).toMatchObject({
      needs: 'password',
      company: 'Test company',
    });
    expect(await send('join', { token, name: 'Thief', password: 'some other password' })).toMatchObject({
      status: 400,
      cookie: '',
    });
    expect((await send('join', { token }, { cookie })).body).toEqual({ companyId: other.companyId });

    const operator = await vigil.api.get('/me');
    await owner.api.delete(`/members/${operator.id}`);
    const forOperator = await invite(owner.api, operator.email);
    expect(await send('join', { token: forOperator.token, name: 'Thief', password: PASSWORD })).toMatchObject(
      { status: 400, cookie: '' },
    );
    expect(await owner.api.send('POST', '/members', { email: operator.email, level: 'viewer' })).toEqual(
      refusal(400, 'invite them'),
    );
  });

  test('ends when it is withdrawn, replaced or a week old, or its maker is no longer an owner', async () => {
    const company = await newCompany(vigil);
    const owner = await newPerson(vigil, company, 'owner');
    const all = [
      await invite(company),
      await invite(company),
      await invite(company),
      await invite(owner.api),
    ];
    const statuses = () =>
      Promise.all(all.map(async ({ token }) => (await send('invitation', { token })).status));
    expect(await statuses()).toEqual([200, 200, 200, 200]);
    await company.delete(`/invitations/${all[0]!.id}`);
    await invite(company, all[1]!.email);
    await query(vigil, `update invitations set expires_at = now() where id = '${all[2]!.id}'`);
    await company.post('/members', { email: owner.email, level: 'viewer' });
    expect(await statuses()).toEqual([404, 404, 404, 404]);
  });
});

describe('a password', () => {
  test('signs in whatever the case of the address, and a wrong one reads like an unknown address', async () => {
    const { email } = await joined();
    const { cookie, setCookie } = await send('sign-in', {
      email: ` ${email.toUpperCase()}`,
      password: PASSWORD,
    });
    expect(await me(cookie)).toMatchObject({ email });
    expect(setCookie).toMatch(/HttpOnly/);
    const wrong = await send('sign-in', { email, password: 'wrong' });
    expect(wrong).toMatchObject(refusal(401));
    expect(await send('sign-in', { email: 'nobody@example.test', password: PASSWORD })).toEqual(wrong);
    expect(await send('sign-in', { email: (await vigil.api.get('/me')).email, password: '' })).toEqual(wrong);
  });

  test('can be guessed only so often, even all at once and from many addresses, until the window ends', async () => {
    const { email } = await joined();
    const replies = await times(FAILURES_PER_ACCOUNT_MAX + 5, (index) =>
      send('sign-in', { email, password: 'wrong' }, { 'x-forwarded-for': `203.0.113.${index}` }),
    );
    expect(replies.filter(({ status }) => status === 401)).toHaveLength(FAILURES_PER_ACCOUNT_MAX);
    expect(await send('sign-in', { email, password: PASSWORD })).toMatchObject(
      refusal(429, 'Try again in 15 min'),
    );
    await query(vigil, "update sign_in_attempts set until = now() - interval '1 second'");
    expect((await send('sign-in', { email, password: PASSWORD })).status).toBe(200);
  });

  test('is limited by the address that the proxy saw, not by one that the caller claims', async () => {
    const attempt = (forwarded: string) =>
      send('sign-in', { email: randomUUID(), password: 'wrong' }, { 'x-forwarded-for': forwarded });
    await attempt('203.0.113.7');
    await query(vigil, `update sign_in_attempts set count = ${FAILURES_PER_ADDRESS_MAX}`);
    expect((await attempt('198.51.100.1, 203.0.113.7')).status).toBe(429);
    expect((await attempt('203.0.113.8')).status).toBe(401);
  });

  test('gives a secure cookie behind the proxy, and none to a page on another site', async () => {
    const { email } = await joined();
    const proxied = { 'x-forwarded-for': '203.0.113.7', origin: PUBLIC };
    const { setCookie, cookie } = await send('sign-in', { email, password: PASSWORD }, proxied);
    expect(setCookie).toMatch(/^__Secure-.*; Secure/);
    const response = await fetch(`${vigil.instance.url}/api/v1/me`, { headers: { ...proxied, cookie } });
    expect([response.status, response.headers.has('strict-transport-security')]).toEqual([200, true]);
    for (const headers of [{ origin: 'https://elsewhere.example' }, { 'sec-fetch-site': 'cross-site' }])
      expect(await send('sign-in', { email, password: PASSWORD }, headers)).toMatchObject({
        status: 403,
        cookie: '',
      });
  });

  test('is changed only by a browser that knows it, which signs out the others', async () => {
    const { email, cookie } = await joined();
    const other = (await send('sign-in', { email, password: PASSWORD })).cookie;
    const change = (body: object, headers: object) =>
      send('password', { password: 'a brand new password', ...body }, headers, 'PUT');
    expect((await change({}, { authorization: `Bearer ${vigil.api.token}` })).status).toBe(401);
    expect(await change({ current: 'wrong' }, { cookie })).toMatchObject(
      refusal(400, 'current: is not your password'),
    );
    expect((await change({ current: PASSWORD }, { cookie })).status).toBe(200);
    expect([(await me(cookie)).email, (await me(other)).email]).toEqual([email, undefined]);
    expect((await send('sign-in', { email, password: 'a brand new password' })).status).toBe(200);
  });

  test('is erased by the operator when it is forgotten', async () => {
    const { email, cookie } = await joined();
    await vigil.api.post(`/people/${(await me(cookie)).id}/sign-in-links`, { resetPassword: true });
    expect((await me(cookie)).error.code).toBe('unauthenticated');
    expect((await send('sign-in', { email, password: PASSWORD })).status).toBe(401);
  });
});

test("a password reset revokes another person's tokens", async () => {
  const { id, api } = await newPerson(vigil);
  await vigil.api.post(`/people/${id}/sign-in-links`, { resetPassword: true });
  expect((await api.send('GET', '/me')).status).toBe(401);
});
