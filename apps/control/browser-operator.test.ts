import { createReadStream, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { checkBackup } from '#core/backups/format.ts';
import { query, shell } from '#core/company.fixtures.ts';
import {
  button,
  expectText,
  expectUsable,
  goTo,
  monitor,
  panel,
  phone,
  signInLink,
  submit,
  useBrowser,
} from '#testing/browser.ts';
import { useInstance } from '#testing/instance.ts';
import { describeNeeding } from '#testing/needs.ts';

describeNeeding(['chromium'], 'an operator in the browser', () => {
  const vigil = useInstance();
  const browser = useBrowser();

  test('imports the fund with a bankroll, and exports it', async () => {
    const page = await browser.newPage({ ...monitor, failing: /400.*preview/ });
    await page.goto(await signInLink(vigil.api));
    await button(page, 'Choose Prediction Market Fund').click();
    const dialog = page.getByRole('dialog');
    await submit(dialog, { Name: 'Small fund', Bankroll: 'lots' }, 'Preview');
    await expectText(dialog, 'desk.bankroll');
    await dialog.getByRole('checkbox').check();
    await submit(dialog, { Bankroll: '750' }, 'Preview');
    await expectText(dialog, /Small fund.*Quant.*750/);
    await expectUsable(page);
    expect(await vigil.api.list('/companies')).toEqual([]);
    await button(dialog, 'Import').click();

    await goTo(page, 'Settings');
    const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Export').click()]);
    expect(JSON.parse(readFileSync(await download.path(), 'utf8'))).toMatchObject({
      name: 'Small fund',
      desk: { bankroll: '750.00' },
    });
  });

  test("reads an uploaded template's command before it runs", async () => {
    const page = await browser.newPage(phone);
    await page.goto(await signInLink(vigil.api));
    await page.goto(`${vigil.instance.url}/new`);
    await page.getByText('Your own template').click();
    const template = {
      format: 'vigil-template',
      version: 1,
      name: 'Uploaded',
      agents: [{ key: 'a', name: 'Clerk', role: 'clerk', runtime: shell('echo <b>hello</b>') }],
    };
    await page.getByLabel('A file').setInputFiles({
      name: 'mine.json',
      mimeType: 'application/json',
      buffer: Buffer.from(JSON.stringify(template)),
    });
    await button(page, 'Preview').click();
    await expectText(page.getByRole('dialog'), 'echo <b>hello</b>');
    await expectUsable(page);
    await button(page, 'Import').click();

    await goTo(page, 'Inbox');
    await expectText(page.locator('main'), 'echo <b>hello</b>');
    await button(page, 'Approve').click();
    await vigil.api
      .inCompany((await vigil.api.list('/companies'))[0].id)
      .find('/agents', ({ status }) => status === 'active');
  });

  test.for([monitor, phone])(
    'watches the instance, confirms a restored token and downloads a backup (%#)',
    async (device) => {
      const { id, token } = await vigil.api.post('/tokens', { name: 'A script' });
      await query(vigil, `update api_tokens set confirmed = false where id = '${id}'`);
      const page = await browser.newPage(device);
      await page.goto(await signInLink(vigil.api));
      await goTo(page, 'Instance');
      await expectText(page.locator('main'), /All is well\..*Server on.*Every audit chain is whole/);
      await expectUsable(page);

      await button(panel(page, 'Tokens that came back with a restore'), 'Confirm').click();
      await expect.poll(async () => (await vigil.api.withToken(token).send('GET', '/me')).status).toBe(200);
      const [download] = await Promise.all([
        page.waitForEvent('download'),
        button(page, 'Download a backup').click(),
      ]);
      expect(await checkBackup(createReadStream(await download.path()))).toMatchObject({
        keyId: vigil.instance.core.keys.id,
      });
    },
  );
});
