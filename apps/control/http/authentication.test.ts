import { describe, expect, test } from 'vitest';
import { newCompany, newPerson, query, refusal, times } from '#core/company.fixtures.ts';
import { provisionToken } from '#core/people/people.ts';
import { ADMIN_TOKEN, useInstance } from '#testing/instance.ts';

const vigil = useInstance(() => ({ VIGIL_LOG_LEVEL: 'silent' }));

const visit = (path: string, init: RequestInit = {}) =>
  fetch(vigil.instance.url + path, { redirect: 'manual', ...init });
const linkFor = async (person: { id: string }) =>
  (await vigil.api.post(`/people/${person.id}/sign-in-links`)).path;
const cookieOf = (response: Response) => response.headers.getSetCookie()[0]?.split(';')[0] ?? '';
const statusWith = async (cookie: string) => (await visit('/api/v1/me', { headers: { cookie } })).status;
const trailOf = async (subject: string) =>
  (await vigil.api.list(`/audit?subject=${subject}`)).map(({ action }) => action);

async function signedIn() {
  const person = await newPerson(vigil);
  return { ...person, cookie: cookieOf(await visit(await linkFor(person))) };
}

describe('a sign-in link', () => {
  test('printed at the start signs the operator in, with a cookie that scripts cannot read', async () => {
    const response = await fetch(vigil.instance.signInUrl, { redirect: 'manual' });
    expect([response.status, response.headers.get('location')]).toEqual([302, '/']);
    expect(response.headers.get('set-cookie')).toMatch(/HttpOnly; SameSite=Lax/);
    const me = await visit('/api/v1/me', { headers: { cookie: cookieOf(response) } });
    expect(await me.json()).toMatchObject({ name: 'Owner', operator: true });
  });

  test('works once however many open it together, and a preview does not use it up', async () => {
    const person = await newPerson(vigil);
    const link = await linkFor(person);
    expect(cookieOf(await visit(link, { method: 'HEAD' }))).toBe('');
    const cookies = (await times(5, () => visit(link))).map(cookieOf).filter(Boolean);
    expect(cookies).toHaveLength(1);
    expect(await trailOf(`person:${person.id}`)).toEqual([
      'people.signIn',
      'people.createSignInLink',
      'people.create',
    ]);
    const again = await visit(link, { headers: { cookie: cookies[0]! } });
    expect(again.headers.get('location')).toBe('/');
  });

  test('that is expired, wrong or mangled leads to the sign-in page', async () => {
    const person = await newPerson(vigil);
    const link = await linkFor(person);
    await query(vigil, `update sign_in_links set expires_at = now() where person_id = '${person.id}'`);
    for (const path of [
      link,
      ...['', '?token=%00', '?token=a&token=b'].map((rest) => `/api/auth/link${rest}`),
    ]) {
      const response = await visit(path);
      expect([response.headers.get('location'), cookieOf(response)], path).toEqual([
        '/sign-in?error=link',
        '',
      ]);
    }
  });
});

describe('a session', () => {
  test('ends at sign-out, on the server and in the audit trail', async () => {
    const { id, cookie } = await signedIn();
    expect(await statusWith(cookie)).toBe(200);
    const response = await visit('/api/auth/sign-out', { method: 'POST', headers: { cookie } });
    expect(response.status).toBe(200);
    expect(response.headers.get('set-cookie')).toContain('Max-Age=0');
    expect(await statusWith(cookie)).toBe(401);
    expect((await trailOf(`person:${id}`))[0]).toBe('people.signOut');
  });

  test('that could not be ended is not reported as ended', async () => {
    const { id, cookie } = await signedIn();
    await query(
      vigil,
      `create table holds (id uuid references auth_sessions);
      insert into holds select id from auth_sessions where user_id = '${id}'`,
    );
    const response = await visit('/api/auth/sign-out', { method: 'POST', headers: { cookie } });
    expect({ status: response.status, body: await response.json() }).toEqual(refusal(500, 'Vigil failed'));
  });

  test('expires, and cannot be made from what the database holds', async () => {
    const { id, cookie } = await signedIn();
    const [{ token }] = await query(vigil, `select token from auth_sessions where user_id = '${id}'`);
    expect(await statusWith(`${cookie.split('=')[0]}=${token}`)).toBe(401);
    expect(await statusWith('other=%ff; ;=')).toBe(401);
    await query(
      vigil,
      `update auth_sessions set expires_at = now() - interval '1 second' where user_id = '${id}'`,
    );
    expect(await statusWith(cookie)).toBe(401);
  });

  test('acts only for pages of its own origin', async () => {
    const { cookie } = await signedIn();
    const post = async (path: string, headers: object) => {
      const all = { cookie, 'content-type': 'application/json', ...headers };
      return (await visit(path, { method: 'POST', headers: all, body: '{"name": "A"}' })).status;
    };
    for (const headers of [
      { 'sec-fetch-site': 'cross-site' },
      { 'sec-fetch-site': 'same-site' },
      { origin: 'http://127.0.0.1:1' },
      { origin: 'null' },
    ]) {
      expect([await post('/api/v1/tokens', headers), await post('/api/auth/sign-out', headers)]).toEqual([
        403, 403,
      ]);
    }
    expect(await post('/api/v1/tokens', { 'sec-fetch-site': 'same-origin' })).toBe(201);
    expect(await post('/api/v1/tokens', { origin: vigil.instance.url })).toBe(201);
  });

  test('does not stand in for a wrong token', async () => {
    const { cookie } = await signedIn();
    for (const authorization of ['Bearer wrong', 'Bearer', `Basic ${ADMIN_TOKEN}`]) {
      expect((await visit('/api/v1/me', { headers: { cookie, authorization } })).status).toBe(401);
    }
  });
});

describe('an API token', () => {
  test('acts as its maker until they revoke it, and is stored nowhere', async () => {
    const [person, other] = [await newPerson(vigil), await newPerson(vigil)];
    const { id, token } = await person.api.post('/tokens', { name: 'Laptop' });
    const holder = vigil.api.withToken(token);
    expect((await holder.get('/me')).id).toBe(person.id);
    const stored = await query(
      vigil,
      'select a::text from api_tokens a union all select e::text from audit_entries e',
    );
    expect(JSON.stringify([stored, await person.api.list('/tokens')])).not.toContain(token);

    expect(await other.api.list('/tokens')).toHaveLength(1);
    expect(await other.api.send('DELETE', `/tokens/${id}`)).toEqual(refusal(404));
    await person.api.delete(`/tokens/${id}`);
    expect(await holder.send('GET', '/me')).toEqual(refusal(401));
    expect(await trailOf(`token:${id}`)).toEqual(['tokens.revoke', 'tokens.create']);
  });

  test('given at the start replaces the one given before', async () => {
    const person = await newPerson(vigil);
    await provisionToken(vigil.instance.core, person.id, 'test', 'the-next-one');
    expect(await person.api.send('GET', '/me')).toEqual(refusal(401));
    expect((await vigil.api.withToken('the-next-one').get('/me')).id).toBe(person.id);
  });
});

describe('people and members', () => {
  test('an email address belongs to one person, whatever its case', async () => {
    const [first, second] = [await newPerson(vigil), await newPerson(vigil)];
    const email = first.email.toUpperCase();
    expect(await vigil.api.send('POST', '/people', { name: 'A', email })).toEqual(refusal(409, 'email'));
    expect(await second.api.send('PATCH', '/me', { email })).toEqual(refusal(409, 'email'));
    expect(await second.api.send('PATCH', '/me', { operator: true })).toEqual(refusal(400, 'operator'));
  });

  test('a member sees only their companies, and a new level holds at once', async () => {
    const [company] = [await newCompany(vigil), await newCompany(vigil)];
    const { api, token, email } = await newPerson(vigil, company, 'trader');
    expect(await vigil.api.withToken(token).list('/companies')).toMatchObject([
      { id: company.companyId, level: 'trader' },
    ]);
    await api.post('/tickets', { title: 'A' });
    await company.post('/members', { email, level: 'viewer' });
    expect(await api.send('POST', '/tickets', { title: 'B' })).toEqual(refusal(403, 'yours is viewer'));
  });

  test('the last owner can neither leave nor step down, even when two leave at once', async () => {
    const company = await newCompany(vigil);
    const me = await vigil.api.get('/me');
    expect(await company.send('DELETE', `/members/${me.id}`)).toEqual(refusal(409, 'one owner'));
    expect(await company.send('POST', '/members', { email: me.email, level: 'viewer' })).toEqual(
      refusal(409),
    );

    const owners = await times(4, () => newPerson(vigil, company, 'owner'));
    await company.delete(`/members/${me.id}`);
    expect(await company.send('GET', '')).toEqual(refusal(404));
    const replies = await Promise.all(owners.map(({ api, id }) => api.send('DELETE', `/members/${id}`)));
    expect(replies.map(({ status }) => status).toSorted((a, b) => a - b)).toEqual([200, 200, 200, 409]);
  });
});
