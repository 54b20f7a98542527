import dns from 'node:dns/promises';
import { syncBuiltinESMExports } from 'node:module';
import { expect, onTestFinished, vi } from 'vitest';
import { serve } from '#base/guarded-fetch/server.fixtures.ts';
import { rssOf, type Item } from '#connectors/news/feeds.fixtures.ts';
import { query } from '#core/company.fixtures.ts';
import type { Api } from '#testing/api.ts';
import type { TestInstance } from '#testing/instance.ts';
import { openPaperDesk, quoted, startVenue } from '#testing/venues.ts';

/** Until the test ends, no name that the guarded fetch looks up reaches a resolver. Gives the names asked for. */
export function refuseLookUps(): string[] {
  const names: string[] = [];
  const spy = vi.spyOn(dns, 'lookup').mockImplementation((name) => {
    names.push(name);
    return Promise.reject(Object.assign(new Error(name), { code: 'ENOTFOUND' }));
  });
  syncBuiltinESMExports();
  onTestFinished(() => {
    spy.mockRestore();
    syncBuiltinESMExports();
  });
  return names;
}

export const [LAKERS, CELTICS] = ['kalshi:LAKERS', 'kalshi:CELTICS'];

/** A paper desk on a simulator, with no agents, and a market for each side of a game. */
export async function openNewsDesk(vigil: TestInstance) {
  const at = await startVenue('kalshi');
  const company = await openPaperDesk(vigil, at);
  await quoted(company, at.market);
  for (const [id, side] of [
    [LAKERS, 'Lakers'],
    [CELTICS, 'Celtics'],
  ]) {
    const terms = JSON.stringify({ id, title: `Lakers vs Celtics: ${side}` });
    await query(
      vigil,
      `insert into markets (company_id, id, terms, status, depth, trades, updated_at)
       select company_id, '${id}', terms || '${terms}', status, depth, trades, updated_at from markets
       where company_id = '${company.companyId}' and id = '${at.market}'`,
    );
  }
  return { company, at };
}

/** Serves whatever `items` holds, and answers a conditional request as a good publisher does. */
export async function publish(company: Api, items: Item[], name = 'Wire') {
  const server = await serve((request, response) => {
    const etag = `"${items.length}"`;
    if (request.headers['if-none-match'] === etag) response.writeHead(304).end();
    else response.writeHead(200, { etag, 'last-modified': new Date(0).toUTCString() }).end(rssOf(...items));
  });
  const { id } = await company.post('/feeds', { url: server.url, name, ownNetwork: true });
  return { ...server, id: id as string };
}

export const makeDue = (vigil: TestInstance, id: string) =>
  query(vigil, `update feeds set next_at = '2020-01-01', held_until = '2020-01-01' where id = '${id}'`);

export async function readAgain(vigil: TestInstance, company: Api, id: string) {
  await makeDue(vigil, id);
  return company.post(`/feeds/${id}/read`);
}

export function expectRest(feed: { nextAt: string }, minutes: number): void {
  expect((Date.parse(feed.nextAt) - Date.now()) / 60_000).toBeCloseTo(minutes, 0);
}
