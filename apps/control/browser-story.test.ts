import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { button, expectText, goTo, panel, useBrowser } from '#testing/browser.ts';
import { startVigil } from '#testing/command.ts';
import { describeNeeding } from '#testing/needs.ts';
import { temporaryFolder } from '#testing/processes.ts';

const signed = (amount: string) =>
  `${Number(amount) < 0 ? '−' : '+'}$${Math.abs(Number(amount)).toLocaleString('en-US', { minimumFractionDigits: 2, maximumFractionDigits: 2 })}`;

describeNeeding(['chromium'], 'a newcomer', () => {
  const browser = useBrowser();

  test(
    'watches the fund work, approves an order, and sees it fill and settle',
    { timeout: 180_000 },
    async () => {
      const vigil = await startVigil(['--data-dir', temporaryFolder()]);
      const page = await browser.newPage();
      const scripts: Promise<Buffer>[] = [];
      page.on('response', (response) => response.url().endsWith('.js') && scripts.push(response.body()));

      await page.goto(vigil.signInUrl);
      await expectText(page.getByRole('heading', { level: 1 }), 'Prediction Market Fund');
      await expectText(
        page.getByRole('main'),
        'The markets and news are generated, so the profits are meaningless.',
      );
      const compressedBytes = (await Promise.all(scripts)).reduce(
        (sum, code) => sum + gzipSync(code).length,
        0,
      );
      expect(compressedBytes).toBeGreaterThan(0);
      expect(compressedBytes).toBeLessThan(200_000);

      const activity = panel(page, 'Activity');
      await expectText(activity, /Research raised a signal for (YES|NO)\./, 60_000);
      await expectText(activity, /Quant priced (YES|NO) at [\d.]+%; the market says [\d.]+¢\./);
      await expectText(activity, /Trader proposed to buy \d+ (YES|NO) at up to [\d.]+¢\./);
      await expectText(activity, /The gate accepted the order, risking \$[\d.]+\./, 60_000);
      await expectText(activity, /The gate held it for a person, as it risks \$[\d.]+\./, 60_000);
      await expectText(panel(page, 'Desk'), 'Real time while a request waits');

      const fund = vigil.api.inCompany(new URL(page.url()).pathname.split('/')[2]!);
      const request = await fund.find('/approvals?status=pending');
      const card = page.getByRole('article', { name: request.summary });
      await expectText(card, `Most it can lose ${signed(request.terms.worstLoss).slice(1)}`);
      await expectText(card, 'a person approves more than $200.00.');
      await button(card, 'Approve').click();
      await expectText(card, /You approved it\. Filled\. Bought \d+ (YES|NO) at/);
      await expectText(activity, 'Owner approved the order.');

      const profit = page.getByRole('group', { name: 'Profit after fees' });
      const profitBefore = await profit.innerText();
      const settlement = await fund.find(
        '/settlements',
        ({ market }) => market === request.terms.market,
        90_000,
      );
      await expectText(activity, `${signed(settlement.profit)} after fees. generated result`);
      await expect.poll(() => profit.innerText()).not.toBe(profitBefore);

      // With the clock all but stopped, the page must come to rest on the ledger's own figure.
      await fund.patch('/desk', { speed: 0.001 });
      await expect
        .poll(async () => (await profit.innerText()).includes(signed((await fund.get('/portfolio')).profit)))
        .toBe(true);
      await page.getByRole('img', { name: /^Equity, last at \$/ }).waitFor();

      await goTo(page, 'Inbox');
      await panel(page, 'Decided').getByRole('link', { name: request.summary }).click();
      await expectText(card, /News from .+ Signal by Research .+ Forecast by Quant .+ Proposal by Trader/);
      await goTo(page, 'Portfolio');
      await page.getByRole('link', { name: 'Settlements' }).click();
      await expectText(page.getByRole('row', { name: settlement.marketTitle }), signed(settlement.profit));
    },
  );
});
