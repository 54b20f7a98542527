import { expect, test } from 'vitest';
import { serve } from '#base/guarded-fetch/server.fixtures.ts';
import { hire } from '#core/company.fixtures.ts';
import { openNewsDesk } from '#desk/research/research.fixtures.ts';
import { answer, button, expectText, goTo, panel, signInLink, submit, useBrowser } from '#testing/browser.ts';
import { useInstance } from '#testing/instance.ts';
import { describeNeeding } from '#testing/needs.ts';

describeNeeding(['chromium'], 'on the Research page, the operator', () => {
  const vigil = useInstance();
  const browser = useBrowser();

  test('adds a feed, follows its news to a signal, sets up the search and removes the feed', async () => {
    const { company } = await openNewsDesk(vigil);
    await hire(company, { name: 'Research', role: 'research', runtime: { kind: 'builtin' } });
    const markup = '<img src=x onerror=alert(1)> stays text';
    const items = [
      { title: 'Lakers beat Celtics', url: 'https://wire.example/game', date_published: new Date() },
      { title: markup, url: 'javascript:alert(1)' },
    ];
    const { url } = await serve((request, response) => {
      if (request.url === '/feed') response.end(JSON.stringify({ title: 'Wire', items }));
      else response.writeHead(401).end('{"code": "apiKeyInvalid"}');
    });
    const page = await browser.newPage({ failing: /status of 400.*feeds/ });
    await page.goto(await signInLink(vigil.api));
    await expectText(page.getByRole('main'), 'Paper desk');
    await goTo(page, 'Research');
    const dialog = page.getByRole('dialog');
    const [feeds, news, search] = [panel(page, 'Feeds'), panel(page, 'News'), panel(page, 'Search')];
    await expectText(feeds, /reads no public feed.* Federal Reserve Not read/);

    await button(feeds, 'Add feed').click();
    await submit(dialog, { Address: `${url}/feed`, Name: 'Wire' }, 'Add');
    await expectText(dialog, 'is on a private network');
    await dialog.getByLabel('It is on my own network').check();
    await button(dialog, 'Add').click();
    await expectText(feeds, /Wire Healthy .* 2 new/);
    await expectText(news, /Lakers beat Celtics Wire .* Sentiment \+2 Lakers vs Celtics: Lakers/);
    await expectText(news, markup);
    expect(await news.locator('img, a[href^="javascript"]').count()).toBe(0);
    await expectText(panel(page, 'Signals'), /favours NO .* Lakers vs Celtics: Celtics/);

    await button(search, 'Set up').click();
    await dialog.getByLabel('It is on my own network').check();
    await submit(
      dialog,
      { 'NewsAPI key': 'a-made-up-key', 'Other queries': 'tariffs\n', Address: url },
      'Save',
    );
    await button(search, 'Search now').click();
    await expectText(search, /and for: tariffs\. News search Failing .* the key is not valid/);

    await answer(button(feeds.getByRole('group', { name: 'Wire' }), 'Remove'), {}, 'Remove');
    await expect.poll(() => feeds.getByRole('group', { name: 'Wire' }).count()).toBe(0);

    await news.getByRole('link', { name: 'Lakers vs Celtics: Lakers' }).click();
    await expectText(page.getByRole('heading', { level: 1 }), 'Lakers vs Celtics: Lakers');
    const source = panel(page, 'Signals').getByRole('link', { name: 'Wire' });
    expect(await source.getAttribute('href')).toBe('https://wire.example/game');
  });
});
