import { globSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { packageRoot } from '#base/package-root.ts';
import { query } from '#core/company.fixtures.ts';
import { expectUsable, monitor, phone, signInLink, useBrowser } from '#testing/browser.ts';
import { openFund } from '#testing/desk.ts';
import { useInstance } from '#testing/instance.ts';
import { describeNeeding } from '#testing/needs.ts';

const MARKUP = '<b>bold</b><img src=x>';
/** Their own tests open these, with the records that they need. */
const ELSEWHERE = /\[(basketId|pairId)\]/;

const routes = globSync('**/+page.svelte', { cwd: path.join(packageRoot, 'apps/desk-ui/src/routes') })
  .map((file) => `/${path.dirname(file)}`.replace('/(desk)', ''))
  .filter((route) => !['/.', '/join', '/authorize'].includes(route) && !ELSEWHERE.test(route));

describeNeeding(['chromium'], 'every page', () => {
  const vigil = useInstance();
  const browser = useBrowser();

  /** A fund that has traded and has a request waiting, with markup wherever outside text goes. */
  async function busyFund() {
    const fund = await openFund(vigil.api, { speed: 60 }, { paused: false });
    const approval = await fund.find('/approvals?status=pending', () => true, 90_000);
    await fund.patch('/desk', { speed: 0.001 });
    const agents = await fund.list('/agents');
    for (const { id } of agents) await fund.post(`/agents/${id}/pause`);
    const own = `company_id = '${fund.companyId}'`;
    await query(
      vigil,
      `update markets set terms = terms || jsonb_build_object('title', '${MARKUP} ' || (terms ->> 'title')) where ${own};
       update news set headline = '${MARKUP} ' || headline where ${own}`,
    );
    await fund.post('/messages', { body: MARKUP });
    const [fill] = await fund.list('/fills');
    const agentId = agents.find(({ role }) => role === 'quant').id;
    return {
      ...{
        companyId: fund.companyId,
        approvalId: approval.id,
        marketId: fill.market,
        kind: 'fill',
        id: fill.id,
        agentId,
      },
      runId: (await fund.find(`/runs?agentId=${agentId}`)).id,
      ticketId: (await fund.post('/tickets', { title: MARKUP })).id,
      skillId: (await fund.find('/skills')).id,
      name: (await fund.find('/forecasts')).strategy,
    };
  }

  test(
    'fits, has no serious axe violation and keeps markup as text, on a monitor and a phone',
    { timeout: 420_000 },
    async () => {
      const ids = await busyFund();
      expect(routes.length).toBeGreaterThan(35);
      await Promise.all(
        [monitor, phone].map(async (screen) => {
          const page = await browser.newPage(screen);
          await page.goto(await signInLink(vigil.api));
          let showingMarkup = 0;
          for (const route of routes) {
            await page.goto(
              vigil.api.url + route.replaceAll(/\[(\w+)\]/g, (_part, name) => encodeURIComponent(ids[name])),
            );
            await page.getByRole('heading', { level: 1 }).waitFor();
            await expectUsable(page);
            expect
              .soft(await page.locator('main b, main img[src=x], main [role=alert]').allInnerTexts(), route)
              .toEqual([]);
            if ((await page.getByRole('main').innerText()).includes(MARKUP)) showingMarkup++;
          }
          expect(showingMarkup).toBeGreaterThan(5);
        }),
      );
    },
  );
});
