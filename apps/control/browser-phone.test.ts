import { expect, test } from 'vitest';
import { receiver } from '#core/alerts/alerts.fixtures.ts';
import { serve } from '#base/guarded-fetch/server.fixtures.ts';
import { newCompany } from '#core/company.fixtures.ts';
import {
  button,
  expectInstalled,
  expectText,
  expectUsable,
  goTo,
  panel,
  phone,
  signInLink,
  submit,
  useBrowser,
} from '#testing/browser.ts';
import { openFund } from '#testing/desk.ts';
import { Api } from '#testing/api.ts';
import { useInstance } from '#testing/instance.ts';
import { describeNeeding } from '#testing/needs.ts';
import { askForAccess } from './http/oauth.fixtures.ts';

const TRADER = { Email: 'trader@example.test', Password: 'a long made-up password' };

describeNeeding(['chromium'], 'on a phone', () => {
  const vigil = useInstance();
  const browser = useBrowser();

  test(
    'a trader follows an alert, approves, and later walks from the result back to the news',
    { timeout: 180_000 },
    async () => {
      const fund = await openFund(vigil.api, { speed: 0.001 });
      const { path } = await fund.post('/invitations', { email: TRADER.Email, level: 'trader' });
      await new Api(fund.url, undefined, '/api/auth').post('/join', {
        token: path.split('#')[1],
        name: 'Trader on call',
        password: TRADER.Password,
      });
      const ntfy = await receiver();
      const owner = await browser.newPage();
      await owner.goto(await signInLink(vigil.api));
      await goTo(owner, 'Settings');
      await owner.getByRole('link', { name: 'Alerts' }).click();
      await button(owner, 'Add a channel').click();
      await owner.getByRole('checkbox', { name: 'It is on my own network' }).check();
      await submit(
        owner.getByRole('dialog'),
        { Name: 'On call', Address: `${ntfy.url}/desk` },
        'Add channel',
      );
      await expectText(panel(owner, 'Alert channels'), 'On call ntfy');

      // The owner's open page slows the replay while the request waits.
      for (const { id } of await fund.list('/agents')) await fund.post(`/agents/${id}/resume`);
      await fund.patch('/desk', { speed: 60 });
      await expect.poll(() => ntfy.posts.length, { timeout: 90_000 }).toBeGreaterThan(0);
      const { message, click } = ntfy.posts[0].body;
      expect(message).toMatch(/It can lose \$\d+/);

      const page = await browser.newPage({ ...phone, failing: /status of 401/ });
      await page.goto(click);
      await submit(page.getByRole('main'), TRADER, 'Sign in');
      const card = page.getByRole('article');
      await expectText(
        card,
        /Most it can lose .* Edge after fees [\d.]+¢ .* Yearly return .* Why it is wanted .* The record of/,
      );
      await expectUsable(page);
      await button(card, 'Approve').tap();
      await expectText(card, /You approved it\. Filled\./);
      await owner.close();

      const { terms } = await fund.get(`/approvals/${click.split('/').at(-1)}`);
      await fund.patch('/desk', { speed: 300 });
      const settlement = await fund.find('/settlements', ({ market }) => market === terms.market, 90_000);
      await fund.patch('/desk', { speed: 0.001 });
      await goTo(page, 'Portfolio');
      await page.getByRole('link', { name: 'Settlements' }).tap();
      await page
        .getByRole('row')
        .filter({ hasText: settlement.marketTitle })
        .getByRole('link', { name: 'Its fills' })
        .tap();
      await expectText(page.getByRole('main'), 'Only in');
      await page.getByRole('link', { name: 'Replay', exact: true }).first().tap();
      await expectText(
        page.getByRole('list', { name: 'Steps, latest first' }),
        /^Settled .* Fill .* Order .* Second verdict .* Approved · Trader on call .* Verdict .* Proposal · Trader .* Forecast · Quant .* Signal · Research .* News · /,
      );
      await expectUsable(page);
      await page
        .getByRole('listitem', { name: 'Signal' })
        .getByRole('link', { name: 'Its run and log' })
        .tap();
      await expectText(panel(page, 'Summary'), /raised \d+ signal/);
    },
  );

  test('the desk has what installing takes, and a page that was never opened still opens with no connection', async () => {
    const fund = await openFund(vigil.api, { speed: 0.001 });
    const page = await browser.newPage({ ...phone, serviceWorkers: 'allow', failing: /net::ERR_/ });
    await page.goto(await signInLink(vigil.api));
    await button(page, 'Halt').waitFor();
    await expectInstalled(page);
    const devTools = await page.context().newCDPSession(page);
    const { installabilityErrors } = await devTools.send('Page.getInstallabilityErrors');
    // A test's window is a private one.
    expect(installabilityErrors.filter(({ errorId }) => errorId !== 'in-incognito')).toEqual([]);

    await vigil.restart(async () => {
      await goTo(page, 'Strategies');
      await expectText(page.getByRole('main'), /Strategies .* could not be loaded/);
      await expectText(page.getByRole('alert'), 'Connection lost.');
      await page.reload();
      await expectText(page.getByRole('main'), 'Trying again');
    });
    await expectText(page.getByRole('table').first(), (await fund.list('/strategies'))[0].name);
  });

  test('a person lets an assistant in, and ends its access', async () => {
    const company = await newCompany(vigil, { name: 'Almanac' });
    const { url } = await serve((_request, response) => response.end('Connected.'));
    const asking = await askForAccess(company, `${url}/back`);
    const page = await browser.newPage(phone);
    await page.goto(await signInLink(vigil.api));
    await page.goto(asking.page.href);
    await expectText(
      page.getByRole('main'),
      /<b>Pocket<\/b> assistant asks to act for you in Almanac\..* It cannot Approve/,
    );
    await expectUsable(page);
    await button(page, 'Allow').tap();
    await page.waitForURL(`${url}/back?code=*&state=some+state`);
    const mcp = await asking.finish(page.url());
    expect(await mcp.call('tickets_create', { title: 'Hello' })).toMatchObject({ title: 'Hello' });

    await page.goto(`${company.url}/c/${company.companyId}/settings/account`);
    await button(panel(page, 'Your assistants'), 'Revoke').tap();
    await expectText(panel(page, 'Your assistants'), 'You have let no assistant in.');
    await expect(mcp.call('tickets_list')).rejects.toThrow(/unauthorized|grant|revoked/i);
  });
});
