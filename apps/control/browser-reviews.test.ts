import { expect, test } from 'vitest';
import { badBuiltInQuant, firstRounds, LATE, settle } from '#desk/reviews/reviews.fixtures.ts';
import { answer, button, expectText, panel, phone, signInLink, useBrowser } from '#testing/browser.ts';
import { useInstance } from '#testing/instance.ts';
import { describeNeeding } from '#testing/needs.ts';

describeNeeding(['chromium'], 'reviews in a browser', () => {
  const vigil = useInstance();
  const browser = useBrowser();

  test('a person reviews a quant, tries a successor, and approves the swap on a phone', async () => {
    const { company, quant } = await badBuiltInQuant(vigil);
    const page = await browser.newPage();
    const reviews = panel(page, 'Reviews');
    await page.goto(await signInLink(vigil.api));
    await page.waitForURL(/\/c\//);
    await page.goto(`${vigil.api.url}/c/${company.companyId}/agents/${quant.id}`);
    await expectText(reviews, 'It has not been reviewed.');
    await button(reviews, 'Review now').click();
    await expectText(
      reviews,
      /Below standard .* Brier gain over the market Worse −0\.356 95%: .* over 30 events/,
    );

    const fields = { Diagnosis: '<b>Too bold.</b>', 'bold: weight': '0.2' };
    await answer(button(reviews, 'Try a successor'), fields, 'Start in shadow');
    await expectText(
      reviews,
      /In shadow .* <b>Too bold\.<\/b> It runs bold with weight 0\.2\. .* 0 of the 20 events/,
    );
    await firstRounds(company);
    await settle(company, LATE);
    await button(reviews, 'Review now').click();
    await button(reviews, 'Ask to swap').click();
    await page.setViewportSize(phone.viewport);
    await reviews.getByRole('link', { name: 'The request to swap' }).click();

    const card = page.getByRole('article', { name: 'Replace Quant with Quant 2' });
    await expectText(
      card,
      /Better Incumbent −0\.356, successor .* changes weight 1 to 0\.2, and keeps its capital of \$250/,
    );
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(phone.viewport.width);
    await card.getByRole('button', { name: /^Approve/ }).click();
    await expect.poll(async () => (await company.get(`/agents/${quant.id}`)).status).toBe('fired');
  }, 180_000);
});
