import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import { expect, test } from 'vitest';
import { serve } from '#base/guarded-fetch/server.fixtures.ts';
import { finishedRun, hire, newCompany } from '#core/company.fixtures.ts';
import { button, expectText, goTo, panel, phone, signInLink, useBrowser } from '#testing/browser.ts';
import { useInstance } from '#testing/instance.ts';
import { describeNeeding } from '#testing/needs.ts';

describeNeeding(['chromium'], 'webhooks and MCP in a browser', () => {
  const vigil = useInstance();
  const browser = useBrowser();

  test("the secret that is shown checks a delivery, and the settings give the company's MCP address", async () => {
    let secret = '';
    const { url } = await serve((request, response) => {
      void text(request)
        .then((body) => new Webhook(secret).verify(body, request.headers as Record<string, string>))
        .then(
          () => response.end('Verified.'),
          () => response.writeHead(401).end(),
        );
    });
    const company = await newCompany(vigil);
    const agent = await hire(company, { runtime: { kind: 'http', url, ownNetwork: true } });
    const page = await browser.newPage(phone);
    await page.goto(await signInLink(vigil.api));
    await page.goto(`${company.url}/c/${company.companyId}/agents/${agent.id}`);
    await expectText(panel(page, 'Webhook'), 'It has no secret');
    for (const opener of ['Make a secret', 'Rotate secret']) {
      await button(page, opener).click();
      await button(page, 'Make secret').click();
      secret = await page.getByRole('textbox', { name: 'Secret' }).inputValue();
      await button(page, 'Done').click();
    }
    await expectText(panel(page, 'Webhook'), 'The secret before it also signs until');
    await company.post(`/agents/${agent.id}/wake`);
    expect(await finishedRun(company, agent)).toMatchObject({ status: 'succeeded', summary: 'Verified.' });

    await goTo(page, 'Settings');
    await page.getByRole('link', { name: 'Your account' }).click();
    const address = panel(page, 'Connect an assistant').getByRole('textbox', { name: 'Address' });
    expect(await address.inputValue()).toBe(`${company.url}${company.prefix}/mcp`);
  });
});
