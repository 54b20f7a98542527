import { randomBytes } from 'node:crypto';
import type { Page } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { startKalshiSimulator } from '#connectors/simulators/kalshi/index.ts';
import { startPolymarketSimulator } from '#connectors/simulators/polymarket/index.ts';
import type { Api } from '#testing/api.ts';
import { answer, button, expectText, goTo, panel, signInLink, submit, useBrowser } from '#testing/browser.ts';
import { startVigil } from '#testing/command.ts';
import { openFund, order } from '#testing/desk.ts';
import { useInstance } from '#testing/instance.ts';
import { describeNeeding } from '#testing/needs.ts';
import { temporaryFolder } from '#testing/processes.ts';

const companyIdOf = (page: Page) => new URL(page.url()).pathname.split('/')[2]!;

/** A small order that stays marketable while the book moves, once the venue takes orders. */
async function propose(fund: Api, venue: string) {
  const isReady = (each) => each.venue === venue && each.account.agreedAt && each.status && !each.status.hold;
  await expect
    .poll(async () => (await fund.get('/venues')).items.some(isReady), { timeout: 15_000 })
    .toBe(true);
  const market = await fund.find(
    '/markets',
    ({ id, status, ask }) => id.startsWith(venue) && status === 'open' && ask > 0.3 && ask < 0.8,
  );
  const price = (Number(market.ask) + 0.03).toFixed(2);
  const proposal = await fund.post('/proposals', order(market.id, 10, { price }));
  expect(proposal).toMatchObject({ status: 'awaiting_approval', denials: [] });
  return proposal;
}

describeNeeding(['chromium'], 'an owner with venues', () => {
  const vigil = useInstance();
  const browser = useBrowser();

  test('sees that the money of start --sim is simulated, and approves an order at each venue', async () => {
    const started = await startVigil(['--sim', '--data-dir', temporaryFolder()]);
    const page = await browser.newPage();
    await page.goto(started.signInUrl);
    await expectText(panel(page, 'Desk'), /^Simulated money Active/);
    await expectText(page.getByRole('main'), 'This money is simulated.');
    expect(await page.getByRole('combobox', { name: 'Replay speed' }).count()).toBe(0);

    const fund = started.api.inCompany(companyIdOf(page));
    for (const venue of ['kalshi', 'polymarket']) {
      const { approvalId } = await propose(fund, venue);
      await page.goto(`${started.url}/c/${fund.companyId}/inbox/${approvalId}`);
      const card = page.getByRole('article');
      await expectText(card, /Why it needs a person This desk puts every order to a person\. Approve/);
      await button(card, 'Approve').click();
      await expectText(card, /You approved it\. Filled\. Bought [\d.]+ YES at/);
      await fund.find('/fills', ({ market, status }) => market.startsWith(venue) && status === 'confirmed');
    }
  });

  test('goes from a replay to paper, enters keys, runs the checks and goes live', async () => {
    const kalshi = await startKalshiSimulator({ moving: false });
    const polymarket = await startPolymarketSimulator({ moving: false });
    onTestFinished(async () => void (await Promise.all([kalshi.close(), polymarket.close()])));
    const at = ({ url }) => ({ endpoint: url, simulated: true, filters: [{ marketsMax: 3 }] });
    const venues = { kalshi: at(kalshi), polymarket: at(polymarket) };
    const paper = await openFund(vigil.api, { mode: 'paper', speed: undefined, venues });
    await openFund(vigil.api, {});

    const page = await browser.newPage({ failing: /(\/key|\/go-live)$/ });
    // The real reply would be a desk that connects to production.
    await page.route('**/desk/paper', (route) =>
      route.fulfill({ status: 201, json: { companyId: paper.companyId, warnings: [] } }),
    );
    await page.goto(await signInLink(vigil.api));
    await button(page, 'Start a paper desk on live prices').click();
    await expectText(page.getByRole('main'), 'Paper desk. Live prices and paper fills.');
    await goTo(page, 'Venues');

    const [atKalshi, atPolymarket] = [panel(page, 'Kalshi'), panel(page, 'Polymarket')];
    const dialog = page.getByRole('dialog');
    await expectText(atKalshi, /Polling .* 3 followed/);
    await answer(button(atPolymarket, 'Choose markets'), { 'Most markets': '2' }, 'Save');
    await expectText(atPolymarket, /2 followed .* The 2 busiest markets/);

    const walletKey = randomBytes(32).toString('hex');
    await button(atKalshi, 'Add key').click();
    await submit(dialog, { 'Key ID': kalshi.keyId, 'Private key': 'not a PEM' }, 'Save key');
    await expectText(dialog.getByRole('alert'), /^privateKey: /);
    await submit(dialog, { 'Private key': kalshi.privateKey }, 'Save key');
    await expectText(atKalshi, `Key …${kalshi.keyId.slice(-6)}, subaccount 0`);
    await answer(button(atPolymarket, 'Add key'), { 'Private key': walletKey }, 'Save key');
    await expectText(atPolymarket, /0x\w{40} \(deposit wallet\)/);
    for (const venue of [atKalshi, atPolymarket]) {
      await button(venue, 'Replace key').click();
      expect(await dialog.getByLabel('Private key').inputValue()).toBe('');
      await button(dialog, 'Cancel').click();
    }
    const kept =
      (await page.content()) +
      (await page.evaluate<string>('JSON.stringify([localStorage, sessionStorage])'));
    for (const secret of [walletKey, kalshi.privateKey.split('\n')[2]]) expect(kept).not.toContain(secret);

    await button(page, 'Run checks').click();
    await expectText(panel(page, 'Checks'), /Kalshi: .* Passed .*Polymarket: .* Passed/);
    expect(await panel(page, 'Checks').innerText()).not.toContain('Failed');

    await button(page, 'Go live…').click();
    await expectText(dialog, 'No order has yet been sent to a production venue by this software.');
    const positions = 'Adopt: the desk counts them and may sell them';
    await submit(dialog, { Positions: positions, 'to confirm': 'yes' }, 'Go live');
    await expectText(dialog.getByRole('alert'), 'must be the words "go live"');
    await submit(dialog, { 'to confirm': 'go live' }, 'Go live');
    await expectText(dialog, 'Trader was paused, and stays paused until you resume it.');
    await button(dialog, 'Go to it').click();
    await expectText(panel(page, 'Desk'), /^Simulated money/);
    await expectText(panel(page, 'Risk against limits'), 'Every order needs approval.');
    const live = vigil.api.inCompany(companyIdOf(page));
    expect(live.companyId).not.toBe(paper.companyId);

    await answer(button(page, 'Edit limits'), { 'One order': '2.5' }, 'Save');
    expect(await live.get('/desk')).toMatchObject({
      mode: 'live',
      limits: { orderLoss: '0.025', marketLoss: '0.075', approvalPerDesk: '0' },
    });
    await goTo(page, 'Venues');
    await expectText(atKalshi, /Streaming .* Last agreed with the ledger (just now|\d+ seconds ago)/);
  });
});
