import { expect, test } from 'vitest';
import { answer, button, expectText, goTo, panel, phone } from '#testing/browser.ts';
import { signInLink, submit, useBrowser } from '#testing/browser.ts';
import { expectStatus, openFund, order, resting, steady, trade, writeQuotes } from '#testing/desk.ts';
import { useInstance } from '#testing/instance.ts';
import { describeNeeding } from '#testing/needs.ts';
import { queryOnce } from '#testing/postgres.ts';
import { temporaryFolder } from '#testing/processes.ts';

const [RAIN, SNOW] = ['kalshi:RAIN', 'kalshi:SNOW'];

describeNeeding(['chromium'], 'overseeing risk in a browser', () => {
  const vigil = useInstance();
  const browser = useBrowser();

  async function openDesk(options = {}) {
    const quotes = writeQuotes(temporaryFolder(), steady(RAIN, SNOW), 3_000);
    const fund = await openFund(vigil.api, { recordings: [quotes] });
    const page = await browser.newPage(options);
    await page.goto(await signInLink(vigil.api));
    await expectText(page.getByRole('main'), 'These are recorded markets with paper fills.');
    return { fund, page, main: page.getByRole('main'), dialog: page.getByRole('dialog') };
  }

  test('approves less than was asked, reads the risk, and closes positions', async () => {
    const { fund, page, main, dialog } = await openDesk({ failing: /status of 400.*approve/ });
    await fund.post('/proposals', order(RAIN, 500));
    await button(page, 'Change size or price').click();
    await submit(dialog, { Contracts: '501' }, 'Approve these terms');
    await expectText(dialog, 'may be at most the 500');
    await dialog.getByLabel('Contracts').fill('200');
    await dialog.getByLabel('Highest price').fill('52');
    // 200 × $0.52, and a fee of 7% × 200 × 0.52 × 0.48.
    await expectText(dialog, 'Most it can then lose $107.49');
    await button(dialog, 'Approve these terms').click();
    const card = page.getByRole('article');
    await expectText(
      card,
      /Buy 200 YES .* at most \$107\.49\. You approved it\. Filled\. Bought 200 YES at 50¢/,
    );
    await card.getByRole('heading').getByRole('link').click();
    await expectText(
      card,
      /Buy 200 YES at up to 52¢ .* lose \$107\.49 .* What was asked Buy 500 YES at up to 50¢/,
    );

    await trade(fund, order(SNOW, 100));
    await goTo(page, 'Risk');
    await answer(
      button(page, 'Edit limits'),
      { 'One market': '1.2', 'Price collar': '12.5', 'Orders a minute': '40' },
      'Save',
    );
    expect((await fund.get('/desk')).limits).toMatchObject({
      marketLoss: '0.012',
      collar: '0.125',
      ordersPerMinute: 40,
    });
    await expectText(
      main,
      'Exposure in RAIN has reached 80% of its limit. Exposure in RAIN is $103.50 of $120',
    );
    await expectText(
      main,
      /Worst single outcome \$103\.50 RAIN Concentration 66\.7% .* Locked capital \$155\.25/,
    );
    await expectText(panel(page, 'By venue'), 'Kalshi $155.25 $4,844.75');

    await goTo(page, 'Portfolio');
    await button(page.getByRole('row', { name: 'SNOW' }), 'Close').click();
    await submit(dialog, { Reason: 'Enough snow' }, 'Close the position');
    await expectText(dialog, 'SNOW 100 YES, at no less than 46¢ Filled. Sold 100 YES at 48¢');
    await button(dialog, 'Done').click();
    expect((await fund.get('/desk')).state).toBe('active');
    await button(page, 'Close all').click();
    await submit(dialog, { 'Price bound': '1', Reason: 'Going home' }, 'Close all positions');
    await expectText(dialog, 'RAIN 200 YES, at no less than 47¢ Filled. Sold 200 YES at 48¢');
    await expectText(main, /may only reduce its risk\. Owner: Going home .* holds no positions/);
  });

  test('on a phone, pauses and resumes, and learns why nothing trades', async () => {
    const { fund, page, main } = await openDesk(phone);
    await fund.post('/proposals', order(SNOW, 10, { side: 'sell' }));
    await goTo(page, 'Markets');
    await page.getByRole('link', { name: 'RAIN' }).click();
    await answer(button(page, 'Pause market'), { Reason: 'Unclear rules' }, 'Pause');
    await expectText(main, 'Paused on this desk');

    await goTo(page, 'Overview');
    const funnel = panel(page, 'Why is it not trading?');
    await expectText(
      funnel,
      'No trader agent is active. Watched 2 Priced 0 With edge 0 Sized 1 Denied 1 Filled 0',
    );
    await funnel.getByRole('link').click();
    await expectText(
      page.getByRole('table'),
      /SNOW Denied .+ RAIN Watched The market is paused on this desk/,
    );

    await page.getByRole('link', { name: '1 paused' }).click();
    const trend = page.getByRole('group', { name: 'trend' });
    await trend.getByRole('combobox').selectOption('Rests');
    await answer(button(trend, 'Pause strategy'), {}, 'Pause');
    await expectText(trend, 'trend Paused');
    expect(await fund.get('/desk')).toMatchObject({
      paused: { markets: [RAIN], strategies: ['trend'] },
      strategies: expect.arrayContaining([
        expect.objectContaining({ name: 'research-blend', execution: 'take' }),
        expect.objectContaining({ name: 'trend', execution: 'rest' }),
      ]),
    });
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(phone.viewport.width);
    await answer(button(trend, 'Resume strategy'), {}, 'Resume');
    await answer(button(page, 'Resume market'), {}, 'Resume');
    await trade(fund, order(RAIN, 10));
    await goTo(page, 'Audit trail');
    await expectText(main, /resumed a market.*paused a strategy.*trend: rest.*kalshi:RAIN: Unclear rules/);
  });

  test('sees that a halt is not yet confirmed', async () => {
    const { fund, page } = await openDesk();
    const { orderId } = await fund.post('/proposals', order(RAIN, 10, resting));
    await expectStatus(fund, `/orders/${orderId}`, 'open');
    // A paper cancel takes time on the desk's clock, which now all but stands.
    await fund.patch('/desk', { speed: 0.001 });
    await answer(button(page, 'Halt'), {}, 'Halt the desk');
    await expectText(panel(page, 'Desk'), 'Halting, 1 unconfirmed');
    await fund.patch('/desk', { speed: 10 });
    await expectText(panel(page, 'Desk'), 'Halted');
  });

  test('is told that the database is down, and trades again when it is back', async () => {
    const { fund, page } = await openDesk({ failing: /net::ERR_|status of 503/ });
    await goTo(page, 'Markets');
    await page.getByRole('link', { name: 'RAIN' }).click();
    await panel(page, 'New order').waitFor();
    const name = new URL(vigil.databaseUrl).pathname.slice(1);
    const onServer = (statement) => queryOnce(process.env.VIGIL_TEST_POSTGRES_URL!, statement);
    const outage = 'The database is down, so no order is being sent.';
    const opened = await page.context().newPage();

    await onServer(`alter database ${name} allow_connections false`);
    try {
      await onServer(`select pg_terminate_backend(pid) from pg_stat_activity where datname = '${name}'`);
      await opened.goto(page.url());
      await expectText(opened.getByRole('main'), outage);
      await expectText(page.getByRole('banner'), outage);
    } finally {
      await onServer(`alter database ${name} allow_connections true`);
    }

    // Only a new engine moves the clock.
    const readClock = async () => (await fund.get('/desk')).clock;
    await expect.poll(readClock, { timeout: 30_000, interval: 200 }).not.toBe(await readClock());
    await expectText(panel(opened, 'Desk'), 'Feed running');
    await page.getByText(outage).waitFor({ state: 'detached' });
    const form = panel(page, 'New order');
    await submit(form, { Contracts: '10', Limit: '50', Reason: 'It is back' }, 'Propose order');
    await expectText(form, 'Filled. Bought 10 YES at 50¢');
    expect(await fund.list('/orders')).toHaveLength(1);
  });
});
