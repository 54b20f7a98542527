import { expect, test } from 'vitest';
import { startOdds } from '#desk/sportsbooks/sportsbooks.fixtures.ts';
import {
  answer,
  button,
  expectText,
  goTo,
  panel,
  phone,
  signInLink,
  submit,
  useBrowser,
} from '#testing/browser.ts';
import { order, trade } from '#testing/desk.ts';
import { useInstance } from '#testing/instance.ts';
import { describeNeeding } from '#testing/needs.ts';
import { openPaperDesk, quoted, startVenue } from '#testing/venues.ts';

describeNeeding(['chromium'], 'the Sportsbooks page', () => {
  const vigil = useInstance();
  const browser = useBrowser();

  test('an owner adds a key, matches a market, and records and settles the hedge that the desk asks for', async () => {
    const at = await startVenue('kalshi');
    const company = await openPaperDesk(vigil, at);
    const { title } = await quoted(company, at.market);
    await trade(company, order(at.market, 100));
    const odds = await startOdds(company);
    const page = await browser.newPage({ failing: /\/bets$/ });
    await page.goto(await signInLink(vigil.api));
    await goTo(page, 'Sportsbooks');
    const [source, games, bets] = [panel(page, 'The Odds API'), panel(page, 'Games'), panel(page, 'Bets')];
    const dialog = page.getByRole('dialog');
    await expectText(source, 'None, so');

    await answer(button(source, 'Add key'), { Key: odds.key }, 'Save key');
    await answer(button(source, 'Change'), { Method: 'Multiplicative', 'Credits a month': '40' }, 'Save');
    await games.getByRole('combobox').selectOption('All');
    await answer(button(games, 'Match'), { Market: title, 'YES is': 'Boston Celtics' }, 'Save');
    await expectText(
      games,
      /YES is Boston Celtics to win, as a person said\. 60(\.\d)?% 5 books.* 48¢ 50¢ [\d.]+¢ above/,
    );
    await expectText(source, '1 of 40');
    await expectText(bets, 'pinnacle 2.45 $40.81 $99.98 – To be placed');

    await page.setViewportSize(phone.viewport);
    await button(bets, 'Record').click();
    await submit(dialog, { Odds: '140', Stake: '40' }, 'Record');
    await expectText(dialog, 'could be American or decimal');
    await submit(dialog, { Odds: '+140' }, 'Record');
    await expectText(bets, 'Open');
    await answer(button(bets, 'Settle'), { Result: 'Won' }, 'Book it');
    await expectText(bets, '+$56.00 Won');
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(phone.viewport.width);
    expect(await page.content()).not.toContain(odds.key);
    await goTo(page, 'Portfolio');
    await expectText(page.getByRole('main'), 'equity includes +$56.00 from settled ones');
  });
});
