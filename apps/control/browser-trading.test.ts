import { expect, test } from 'vitest';
import {
  answer,
  button,
  expectInstalled,
  expectText,
  goTo,
  monitor,
  panel,
  phone,
} from '#testing/browser.ts';
import { signInLink, submit, useBrowser } from '#testing/browser.ts';
import { openFund, order, steady, writeQuotes } from '#testing/desk.ts';
import { useInstance } from '#testing/instance.ts';
import { describeNeeding } from '#testing/needs.ts';
import { temporaryFolder } from '#testing/processes.ts';

const [RAIN, SNOW] = ['kalshi:RAIN', 'kalshi:SNOW'];

describeNeeding(['chromium'], 'a trader in a browser', () => {
  const vigil = useInstance();
  const browser = useBrowser();

  async function openDesk(options = {}, quotes = steady(RAIN, SNOW)) {
    const fund = await openFund(vigil.api, { recordings: [writeQuotes(temporaryFolder(), quotes, 3_000)] });
    const page = await browser.newPage(options);
    await page.goto(await signInLink(vigil.api));
    await expectText(page.getByRole('main'), 'These are recorded markets with paper fills.');
    const hold = async (market: string, changes = {}) => {
      const { id } = await fund.post('/proposals', order(market, 500, changes));
      return { id, card: page.getByRole('article', { name: market.replace('kalshi:', '') }) };
    };
    return { fund, page, hold };
  }

  test.for([
    ['monitor', monitor],
    ['phone', phone],
  ] as const)('on a %s, approves one order and rejects another', async ([, screen]) => {
    const { fund, page, hold } = await openDesk(screen);
    await goTo(page, 'Inbox');
    await expectText(page.getByRole('main'), 'Nothing is waiting.');

    const rain = await hold(RAIN, { outcome: 'no', price: '0.52' });
    const snow = await hold(SNOW);
    await page.getByRole('link', { name: /Inbox 2\swaiting/ }).waitFor();
    // 500 × $0.52, and a fee of 7% × 500 × 0.52 × 0.48.
    await expectText(
      rain.card,
      /Buy 500 NO at up to 52¢ .* Most it can lose \$268\.74 .* It can win \$231\.26/,
    );
    await expectText(rain.card, /NO price now 52¢ .* Order \$0 → \$268\.74 of \$500 .* NO bid Size 50¢/);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(screen.viewport.width);

    await button(rain.card, 'Approve').dblclick();
    await expectText(rain.card, 'You approved it. Filled. Bought 500 NO at 52¢, with $8.74 in fees.');
    await answer(button(snow.card, 'Reject'), { Reason: 'Too much for one forecast' }, 'Reject');
    await expectText(snow.card, 'You rejected it: Too much for one forecast');
    await expectText(panel(page, 'Decided'), /Rejected .* Approved/);
    expect(await fund.list('/orders')).toMatchObject([{ market: RAIN, status: 'filled' }]);
  });

  test('learns that a request was decided by another and did not fill, or was withdrawn', async () => {
    const { fund, page, hold } = await openDesk();
    const { id } = await vigil.api.post('/people', { name: 'Second trader', email: 'second@example.test' });
    await fund.post('/members', { email: 'second@example.test', level: 'trader' });
    const colleague = await browser.newPage();
    await colleague.goto(await signInLink(vigil.api, id));
    await goTo(page, 'Inbox');

    const snow = await hold(SNOW, { price: '0.47' });
    await expectText(snow.card, 'Needs approval');
    await button(colleague, 'Approve').click();
    await expectText(snow.card, 'Second trader approved it. Not filled. Cancelled:');

    const rain = await hold(RAIN);
    await expectText(rain.card, 'Needs approval');
    await fund.post(`/proposals/${rain.id}/withdraw`, { reason: 'The edge has gone.' });
    await expectText(rain.card, 'It was withdrawn. Owner withdrew it: The edge has gone.');
  });

  test('is warned when the market has moved, and told when the second verdict denies', async () => {
    const quotes = (second) =>
      second < 600
        ? [{ market: RAIN }, { market: SNOW }]
        : [
            { market: RAIN, ask: 0.55 },
            { market: SNOW, ask: '' },
          ];
    const { fund, page, hold } = await openDesk({}, quotes);
    const overview = page.url();
    // With nobody watching, the replay does not wait for the requests.
    await page.goto('about:blank');
    const [rain, snow] = [await hold(RAIN), await hold(SNOW)];
    await fund.patch('/desk', { speed: 400 });
    await fund.find('/markets', ({ ask }) => ask === '0.55');
    await fund.patch('/desk', { speed: 1 });

    await page.goto(`${overview}/inbox`);
    await expectText(
      rain.card,
      'YES price now 55¢ 50¢ when asked The market has moved past the limit of 50¢',
    );
    await button(snow.card, 'Approve').click();
    await expectText(snow.card, 'the gate judged it again and denied it. The YES book has no asks');
  });

  test('places and cancels orders, halts and resumes, and reads the records', async () => {
    const { fund, page } = await openDesk();
    await goTo(page, 'Markets');
    await expectText(page.getByRole('row', { name: 'RAIN' }), /Kalshi 48¢ 50¢/);
    await page.getByRole('link', { name: 'RAIN' }).click();
    const form = panel(page, 'New order');
    const propose = (changes = {}) =>
      submit(form, { Contracts: '10', Limit: '50', Reason: 'By hand', ...changes }, 'Propose order');

    await answer(button(page, 'Halt'), { Reason: 'A drill' }, 'Halt the desk');
    await expectText(page.getByRole('main'), 'The desk is halted. Owner: A drill');
    await propose();
    await expectText(form, 'Denied. The desk is halted.');
    await answer(button(page, 'Resume'), {}, 'Resume trading');
    // The same terms again are a new wish, not a repeat of the denied one.
    await propose();
    await expectText(form, 'Filled. Bought 10 YES at 50¢');
    await propose({ Limit: '40.5', 'What does not fill': 'Rests for an hour' });
    await expectText(form, 'The order is with the venue.');

    await goTo(page, 'Portfolio');
    await expectText(page.getByRole('table'), 'RAIN 10 YES 50¢ 48¢ $0.18 $4.80 −$0.38');
    const tab = (name) =>
      page.getByRole('navigation', { name: 'Records' }).getByRole('link', { name }).click();
    await tab('Orders');
    await button(page, 'Cancel').click();
    await expectText(page.getByRole('row', { name: '40.5¢' }), 'Cancelled');
    await tab('Fills');
    await expectText(page.getByRole('table'), 'RAIN Buy 10 YES 50¢ $0.18 Taker');
    await tab('Proposals');
    await expectText(page.getByRole('table'), 'Denied The desk is halted.');
    await tab('Journal');
    await expectText(page.getByRole('main'), /The ledger balances\..*cash:kalshi −\$5\.175/);

    await page.getByRole('combobox', { name: 'Replay speed' }).selectOption('1,000×');
    await expectText(page.getByRole('main'), 'The replay has ended.');
    expect(await fund.get('/desk')).toMatchObject({ speed: 1_000, state: 'active' });
  });

  test('slows the replay only while the tab can be seen', async () => {
    const { fund, page, hold } = await openDesk();
    await hold(RAIN);
    const setHidden = (value: boolean) =>
      page.evaluate(`Object.defineProperty(document, 'hidden', { value: ${value}, configurable: true });
        document.dispatchEvent(new Event('visibilitychange'))`);
    const expectFeed = (feed) => expect.poll(async () => (await fund.get('/desk')).feed).toBe(feed);

    await expectFeed('slowed');
    await setHidden(true);
    await expectFeed('running');
    await setHidden(false);
    await expectFeed('slowed');
  });

  test('is told of a lost connection, and catches up with what happened meanwhile', async () => {
    const { fund, page } = await openDesk({ serviceWorkers: 'allow', failing: /net::ERR_|status of 503/ });
    await expectInstalled(page);
    await expectText(panel(page, 'Activity'), 'Nothing yet.');
    await vigil.restart(async () => {
      await expectText(
        page.getByRole('banner'),
        /Connection lost\. Prices and figures are from (just now|.+ ago)/,
      );
      await page.context().setOffline(true);
      await goTo(page, 'Markets');
      await expectText(page.getByRole('main'), 'This could not be loaded. Vigil did not answer.');
    });
    await expect.poll(async () => (await fund.get('/desk')).running).toBe(true);
    await fund.post('/desk/state', { state: 'reduce-only' });

    await page.context().setOffline(false);
    await expectText(page.getByRole('table'), 'RAIN');
    await expectText(panel(page, 'Desk'), 'Reduce-only');
    await page.getByText('Connection lost').waitFor({ state: 'detached' });
  });

  test('who is only a viewer is offered no control', async () => {
    const { fund, hold } = await openDesk();
    const { id } = await vigil.api.post('/people', { name: 'Onlooker', email: 'onlooker@example.test' });
    await fund.post('/members', { email: 'onlooker@example.test', level: 'viewer' });
    await hold(RAIN);
    const page = await browser.newPage();
    await page.goto(await signInLink(vigil.api, id));

    await expectText(page.getByRole('article'), 'An owner or a trader decides this.');
    expect(await page.getByRole('combobox', { name: 'Replay speed' }).isDisabled()).toBe(true);
    for (const name of ['Inbox', 'Org chart', 'Tickets', 'Goals']) {
      await goTo(page, name);
      await expectText(page.getByRole('heading', { level: 1 }), name);
      // Changes only opens a version of a document.
      const buttons = await page.getByRole('button').filter({ hasNotText: 'Changes' }).allInnerTexts();
      expect(buttons).toEqual([expect.stringContaining('Sign out')]);
    }
  });
});
