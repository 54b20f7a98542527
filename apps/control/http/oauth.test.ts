import { expect, test } from 'vitest';
import { newCompany, newPerson, query, refusal } from '#core/company.fixtures.ts';
import { Api } from '#testing/api.ts';
import { openFund, order, steady, writeQuotes } from '#testing/desk.ts';
import { useInstance } from '#testing/instance.ts';
import { askForAccess } from './oauth.fixtures.ts';

const vigil = useInstance();

const consentTo = (company: Api, { searchParams: asked }: URL, changes = {}) =>
  vigil.api.withToken(company.token).send('POST', '/grants', {
    company: company.companyId,
    client: asked.get('client_id'),
    redirectUri: asked.get('redirect_uri'),
    codeChallenge: asked.get('code_challenge'),
    ...changes,
  });

async function letIn(company: Api) {
  const asking = await askForAccess(company);
  const { body } = await consentTo(company, asking.page);
  return { ...asking, id: body.id, mcp: await asking.finish(body.redirectTo) };
}

async function exchange(fields: Record<string, string>) {
  const response = await fetch(`${vigil.instance.url}/api/oauth/token`, {
    method: 'POST',
    body: new URLSearchParams(fields),
  });
  return (await response.json()) as any;
}

const statusAt = async (company: Api, token: string) =>
  (await company.withToken(token).send('POST', '/mcp', {})).status;

test("an owner's assistant reads and writes tickets, and can neither approve nor trade by any route", async () => {
  const fund = await openFund(vigil.api, { recordings: [writeQuotes(vigil.dataDir, steady('kalshi:A'))] });
  const { approvalId } = await fund.post('/proposals', order('kalshi:A', 500));
  const { mcp, kept } = await letIn(fund);
  expect(await mcp.call('tickets_create', { title: 'From my phone' })).toMatchObject({
    createdBy: { name: 'Owner (assistant)' },
  });
  expect(await mcp.call('portfolio_get')).toMatchObject({ cash: '10000.00' });

  const changing = (await mcp.client.listTools()).tools.filter(
    ({ annotations }) => !annotations!.readOnlyHint,
  );
  expect(changing.map(({ name }) => name).toSorted()).toEqual([
    'tickets_comment',
    'tickets_create',
    'tickets_update',
  ]);
  expect((await mcp.call('approvals_approve', { id: approvalId })).error.code).toBe('forbidden');
  expect((await mcp.call('proposals_submit', order('kalshi:A', 1))).error.code).toBe('forbidden');
  const token = kept.tokens.access_token;
  expect((await fund.withToken(token).send('POST', `/approvals/${approvalId}/approve`)).status).toBe(401);
  expect((await vigil.api.withToken(token).send('POST', '/tokens', { name: 'Mine' })).status).toBe(401);
  expect(await statusAt(await newCompany(vigil), token)).toBe(401);
  expect((await fund.get(`/approvals/${approvalId}`)).status).toBe('pending');
});

test('an expired token is renewed by the client, and a refresh token that comes twice ends the grant', async () => {
  const company = await newCompany(vigil);
  const { mcp, kept, id } = await letIn(company);
  const first = kept.tokens;
  for (let renewal = 0; renewal < 2; renewal++) {
    await query(vigil, `update grants set access_until = '2020-01-01' where id = '${id}'`);
    expect(await mcp.call('companies_get')).toMatchObject({ id: company.companyId });
  }
  expect(kept.tokens.access_token).not.toBe(first.access_token);

  const again = {
    grant_type: 'refresh_token',
    client_id: kept.client.client_id,
    refresh_token: first.refresh_token,
  };
  expect((await exchange(again)).error).toBe('invalid_grant');
  expect(await statusAt(company, kept.tokens.access_token)).toBe(401);
});

test('a grant ends when it is revoked, and when its person leaves the company', async () => {
  const company = await newCompany(vigil);
  const person = await newPerson(vigil, company, 'viewer');
  const [one, other] = [await letIn(person.api), await letIn(person.api)];
  expect((await one.mcp.call('tickets_create', { title: 'A viewer may not' })).error.code).toBe('forbidden');
  const theirs = vigil.api.withToken(person.token);
  expect(await theirs.list('/grants')).toHaveLength(2);
  expect((await vigil.api.send('DELETE', `/grants/${one.id}`)).status).toBe(404);
  await theirs.delete(`/grants/${one.id}`);
  expect(await statusAt(company, one.kept.tokens.access_token)).toBe(401);
  expect(await statusAt(company, other.kept.tokens.access_token)).not.toBe(401);
  await company.delete(`/members/${person.id}`);
  expect(await statusAt(company, other.kept.tokens.access_token)).toBe(401);
});

test('a code goes only to a registered address, for a member, and is of no use without its verifier', async () => {
  const company = await newCompany(vigil);
  const { page, kept } = await askForAccess(company);
  expect(await consentTo(company, page, { redirectUri: 'https://elsewhere.example/' })).toEqual(
    refusal(400, 'redirectUri'),
  );
  expect(await consentTo(company, page, { client: 'made-up' })).toEqual(refusal(400, 'not registered'));
  expect((await consentTo(company.withToken((await newPerson(vigil)).token), page)).status).toBe(404);

  const code = new URL((await consentTo(company, page)).body.redirectTo).searchParams.get('code')!;
  const { client_id } = kept.client;
  const request = { grant_type: 'authorization_code', client_id, code, code_verifier: kept.verifier };
  for (const wrong of [
    { code_verifier: 'wrong' },
    { client_id: 'another' },
    { grant_type: 'refresh_token', refresh_token: code },
  ])
    expect((await exchange({ ...request, ...wrong })).error).toBe('invalid_grant');
  expect(await exchange(request)).toMatchObject({ token_type: 'Bearer' });
  expect((await exchange(request)).error).toBe('invalid_grant');
});

test.each(['javascript:alert(1)', 'http://example.com/back', 'https://example.com/#part'])(
  '%s cannot be registered',
  async (uri) => {
    const { body } = await new Api(vigil.instance.url, undefined, '/api/oauth').send('POST', '/register', {
      redirect_uris: [uri],
    });
    expect(body.error).toBe('invalid_client_metadata');
  },
);
