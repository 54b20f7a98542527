import { expect, test } from 'vitest';
import { answer, button, expectText, goTo, panel, phone, signInLink, useBrowser } from '#testing/browser.ts';
import { openFund } from '#testing/desk.ts';
import { useInstance } from '#testing/instance.ts';
import { describeNeeding } from '#testing/needs.ts';
import { writeListings } from '#testing/pairs.ts';

const game = {
  id: 'kalshi:KXNBAGAME-26MAY05UTADEN-DEN',
  title: 'Utah vs Denver Winner?: Denver',
  rules: 'If Denver wins, then the market resolves to Yes. Overtime counts.',
};
const markets = [
  game,
  { ...game, rules: game.rules.replace('counts', 'does <b>not</b> count'), second: 200 },
  {
    id: 'polymarket:jazz',
    title: 'Jazz vs. Nuggets (YES is Jazz)',
    rules:
      'In the upcoming NBA game, scheduled for May 5, 2026: If the Jazz win, the market will resolve to "Jazz".',
  },
  { id: 'kalshi:BRIDGE', title: 'Will the Tarn bridge open before 2029?' },
  { id: 'polymarket:bridge', title: 'Will the Tarn bridge open before 2030?' },
];

describeNeeding(['chromium'], 'pairs in a browser', () => {
  const vigil = useInstance();
  const browser = useBrowser();

  test('a trader confirms a pair, sees a change of rules suspend it, and names and rejects another', async () => {
    const fund = await openFund(vigil.api, {
      recordings: [writeListings(vigil.dataDir, markets, 3_000)],
      speed: 1,
    });
    const page = await browser.newPage();
    const main = page.getByRole('main');
    await page.goto(await signInLink(vigil.api));
    await expectText(main, 'These are recorded markets');
    await goTo(page, 'Pairs');
    await expectText(main, /Proposed Reads the same YES at Kalshi is NO at Polymarket .* Jazz vs\. Nuggets/);

    await main.getByRole('link', { name: 'Review' }).click();
    await expectText(panel(page, 'What differs'), 'YES: Denver to win at Kalshi, Jazz to win at Polymarket.');
    await answer(button(page, 'Confirm'), {}, 'Confirm the pair');
    expect(await fund.list('/pairs')).toMatchObject([{ status: 'confirmed', inverted: true }]);

    await fund.patch('/desk', { speed: 100 });
    await expectText(panel(page, 'Kalshi'), 'Was: Overtime counts. Now: Overtime does <b>not</b> count.');
    await fund.patch('/desk', { speed: 1 });
    await expectText(main, 'It is not traded until it is confirmed again');
    await page.setViewportSize(phone.viewport);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(phone.viewport.width);

    await main.getByRole('link', { name: '← Pairs' }).click();
    await button(page, 'Name a pair').click();
    await page.getByLabel('Kalshi market').fill('BRIDGE');
    await page.getByLabel('Polymarket market').fill('polymarket:bridge');
    await button(page, 'Compare them').click();
    await expectText(panel(page, 'What differs'), '"before 2029" at Kalshi, "before 2030" at Polymarket');
    await answer(button(page, 'Reject'), { Note: 'Another year' }, 'Reject the pair');
    await expectText(main, /Rejected by .*: Another year/);
  });
});
