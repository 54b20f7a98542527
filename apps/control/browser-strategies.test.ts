import { expect, test } from 'vitest';
import { fileOf, priceNow, SAYS_ITS_LEVEL } from '#desk/strategies/strategies.fixtures.ts';
import { answer, button, expectText, goTo, panel, signInLink, useBrowser } from '#testing/browser.ts';
import { openFund, steady, writeQuotes } from '#testing/desk.ts';
import { useInstance } from '#testing/instance.ts';
import { describeNeeding } from '#testing/needs.ts';

const RAIN = 'kalshi:RAIN';

describeNeeding(['chromium'], 'strategies in a browser', () => {
  const vigil = useInstance();
  const browser = useBrowser();

  test('a file is added, forecasts in shadow, gets capital, and is set aside when it fails', async () => {
    const fund = await openFund(vigil.api, {
      recordings: [writeQuotes(vigil.dataDir, steady(RAIN))],
      speed: 1,
    });
    const page = await browser.newPage();
    const main = page.getByRole('main');
    await page.goto(await signInLink(vigil.api));
    await goTo(page, 'Strategies');
    await button(page, 'Add a strategy').click();
    const source = fileOf('mine', `if (level === 1) throw new Error('<b>too sure</b>'); ${SAYS_ITS_LEVEL}`);
    await page
      .getByLabel('File', { exact: true })
      .setInputFiles({ name: 'mine.ts', mimeType: 'text/plain', buffer: Buffer.from(source) });
    await button(page, 'Add in shadow').click();
    await expectText(panel(page, 'Source'), 'defineStrategy');
    await priceNow(fund, RAIN);
    await expectText(panel(page, 'Forecasts'), /An example\. Version \w+, in shadow 70% 49¢/);

    await answer(button(page, 'Give capital'), { 'at risk': '250' }, 'Set capital');
    await expectText(main, /Trading .* Capital \$250/);
    await answer(button(page, 'Change'), { level: '1' }, 'Make a new version');
    await expectText(main, /Shadow .* Capital None/);
    await priceNow(fund, RAIN);
    await expectText(main, /Set aside .* threw Error: <b>too sure<\/b>/);

    await answer(button(page, 'Remove'), {}, 'Remove');
    await expectText(main, 'research-blend');
    expect((await fund.list('/strategies')).map(({ name }) => name)).not.toContain('mine');
  });
});
