import { expect, test } from 'vitest';
import { basket, legsIn } from '#desk/baskets/basket.fixtures.ts';
import { answer, button, expectText, panel, phone, signInLink, useBrowser } from '#testing/browser.ts';
import { openFund, writeQuotes } from '#testing/desk.ts';
import { useInstance } from '#testing/instance.ts';
import { describeNeeding } from '#testing/needs.ts';
import { confirmPair } from '#testing/pairs.ts';
import { temporaryFolder } from '#testing/processes.ts';

const [K, P] = ['kalshi:RAIN', 'polymarket:WET'];

describeNeeding(['chromium'], 'baskets in a browser', () => {
  const vigil = useInstance();
  const browser = useBrowser();

  test('a trader on a phone approves part of a basket, and follows it to its orders', async () => {
    const quotes = writeQuotes(temporaryFolder(), () => [
      { market: K, bid: 0.38, ask: 0.4 },
      { market: P, bid: 0.47, ask: 0.49 },
    ]);
    const fund = await openFund(vigil.api, { recordings: [quotes] });
    await confirmPair(fund, K, P);
    const legs = legsIn(K, P);
    await fund.post('/basket-ideas', { market: K, strategy: 'mine', legs, reason: '<b>Cheap</b> together.' });
    await fund.post('/baskets', basket(legs, 400, { unwindLossMax: '1' }));
    await fund.post('/baskets', basket(legs, 400));

    const page = await browser.newPage(phone);
    await page.goto(await signInLink(vigil.api));
    const card = page.getByRole('article');
    await expectText(
      card,
      /YES at up to 42¢ 40¢ now .* NO at up to 55¢ 53¢ now .* lose \$399\.77 .* missing \$40\.00/,
    );
    await answer(button(page, 'Change size'), { 'Contracts in each leg': '200' }, 'Approve this size');
    await expectText(card, 'You approved it. Hedged 200 of 200.');

    await card.getByRole('link', { name: 'Its legs and orders' }).click();
    await expectText(panel(page, 'Orders'), /Buy 200 YES at up to 40¢ .* Buy 200 NO at up to 55¢/);
    await page.getByRole('link', { name: '← Baskets' }).click();
    await expectText(
      panel(page, 'Proposed'),
      /Complete .* Denied With a leg missing, .* over the limit of \$1\.00/,
    );
    await expectText(panel(page, 'Ideas'), /<b>Cheap<\/b> together\. mine Shadow 95\.93¢/);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(phone.viewport.width);
  });
});
