import { expect, test } from 'vitest';
import { answer, button, expectText, goTo, panel, phone } from '#testing/browser.ts';
import { signInLink, submit, useBrowser } from '#testing/browser.ts';
import { openFund } from '#testing/desk.ts';
import { useInstance } from '#testing/instance.ts';
import { describeNeeding } from '#testing/needs.ts';
import { queryOnce } from '#testing/postgres.ts';

const MARKUP = '<img src=x onerror="document.title=1"><b>Check</b> the rules';

describeNeeding(['chromium'], 'an operator in a browser', () => {
  const vigil = useInstance();
  const browser = useBrowser();

  async function openFundPage(name: string, options = {}) {
    const fund = await openFund(vigil.api, { speed: 1 });
    const page = await browser.newPage(options);
    await page.goto(await signInLink(vigil.api));
    await goTo(page, name);
    return { fund, page, main: page.getByRole('main'), heading: page.getByRole('heading', { level: 1 }) };
  }

  test('starts with no company, and makes one that has no trading pages', async () => {
    const page = await browser.newPage();
    await page.goto(await signInLink(vigil.api));
    const main = page.getByRole('main');
    await expectText(main, /No company yet .* Prediction Market Fund/);
    const empty = main.getByRole('group').filter({ hasText: 'Or start an empty company' });
    await empty.locator('summary').click();
    await submit(empty, { Name: 'Almanac', Mission: 'Write things down.' }, 'Create company');

    await expectText(main, /^Almanac Write things down\. .* This company has no agents yet\./);
    await expectText(
      page.getByRole('navigation'),
      /^Overview Inbox Org chart Tickets Messages Goals Skills Costs Audit trail Settings Instance$/,
    );
    await page.goto(`${page.url()}/markets`);
    await expectText(main, 'This company does not trade');
  });

  test('can use a link once, and sees nothing after signing out', async () => {
    const fund = await openFund(vigil.api, { speed: 1 });
    const link = await signInLink(vigil.api);
    const page = await browser.newPage({ failing: /status of 401/ });
    await page.goto(link);
    await button(page, 'Sign out').click();
    await expectText(page.getByRole('main'), /^Vigil Sign in Email .* node bin\/vigil\.js sign-in/);

    await page.goto(`${vigil.api.url}/c/${fund.companyId}/inbox`);
    await page.waitForURL('**/sign-in?next=*');
    await page.goto(link);
    await expectText(page.getByRole('alert'), 'That link has been used or has expired.');
  });

  test('works on a ticket from a phone, and markup in it stays text', async () => {
    const { fund, page, main, heading } = await openFundPage('Tickets', phone);
    const fields = { Title: MARKUP, Details: MARKUP, Assignee: 'Quant', Serves: 'Form a view on 10 markets' };
    await answer(button(page, 'New ticket'), fields, 'Open ticket');
    await expectText(heading, MARKUP);
    await expectText(panel(page, 'Why it matters'), /Form a view on 10 markets .* Earn 5% .* Mission Find/);

    await submit(panel(page, 'Comments'), { 'Add a comment': MARKUP }, 'Comment');
    await expectText(panel(page, 'Comments').getByRole('listitem'), MARKUP);
    await answer(button(page, 'New sub-ticket'), { Title: 'Read the fine print' }, 'Open ticket');
    await expectText(panel(page, 'Sub-tickets'), 'Read the fine print Unassigned');
    await page.getByRole('combobox', { name: 'Status' }).selectOption('Blocked');
    await fund.find('/tickets?status=blocked', ({ title }) => title === MARKUP);
    expect(await main.locator('img, b').count()).toBe(0);
    expect(await page.title()).toBe(`${MARKUP} · Vigil`);

    await goTo(page, 'Tickets');
    await page.getByRole('combobox', { name: 'Status' }).selectOption('Blocked');
    await expectText(main.getByRole('listitem'), /^<img.* Quant · updated [\w ]+ Blocked$/);
  });

  test('adds an agent, runs it, reads its log, and raises its budget', async () => {
    const { fund, page, main } = await openFundPage('Org chart');
    await expectText(page.getByRole('article', { name: 'Quant' }), /Paused .* \$0\.00 of \$50/);
    await button(page, 'Add an agent').click();
    const dialog = page.getByRole('dialog');
    await button(dialog, 'Add an argument').click();
    await button(dialog, 'Add a heartbeat').click();
    const job = {
      Name: 'Scribe',
      Role: 'writer',
      'Reports to': 'CEO',
      Command: 'echo',
      Argument: 'Good morning',
    };
    await submit(
      dialog,
      { ...job, Heartbeat: 'Notes', Timing: 'On a schedule', 'Monthly budget': '2' },
      'Add agent',
    );
    await expectText(panel(page, 'Heartbeats'), 'Notes At 09:00, Monday through Friday (UTC)');

    await button(page, 'Wake now').click();
    await expectText(panel(page, 'Runs'), /Woken by a person .* Succeeded/);
    await panel(page, 'Runs').getByRole('link').last().click();
    await expectText(panel(page, 'Log'), 'Good morning');
    await page.goBack();
    await answer(button(page, 'Edit'), { Title: 'Keeper of notes' }, 'Save');
    await button(page, 'Pause').click();
    await expectText(main, 'Keeper of notes Paused');
    await button(page, 'Resume agent').click();
    await expectText(main, 'Keeper of notes Active');

    const agentId = new URL(page.url()).pathname.split('/').at(-1);
    await fund.post('/costs', { clientId: 'ink', agentId, amount: '2.0035', description: 'Ink' });
    await expectText(main, /Budget spent .* Ink \$2\.0035/);
    await goTo(page, 'Inbox');
    await button(page, 'Approve').click();
    await expectText(page.getByRole('article'), 'from $2.00 to $4.00 You approved it.');
    await goTo(page, 'Org chart');
    await expectText(page.getByRole('article', { name: 'Scribe' }), /Active .* \$2\.00 of \$4/);
  });

  test('sets a goal and the mission, keeps what was typed after a refusal, and reads a report', async () => {
    const { fund, page, main } = await openFundPage('Goals', { failing: /status of 400/ });
    await answer(
      button(page, 'New goal'),
      { Title: 'Beat cash', Measure: 'Return, in %', Target: '4.25' },
      'Set goal',
    );
    await expectText(panel(page, 'Goals and targets'), 'Beat cash Not met Return on capital 0% of 4.25%');
    expect((await fund.list('/goals'))[0].target).toEqual({
      measure: 'return',
      bound: 'at-least',
      value: '0.0425',
    });

    await button(page, 'Edit mission and strategy').click();
    const dialog = page.getByRole('dialog');
    await submit(dialog, { Mission: 'Lose nothing.', 'Monthly budget': 'plenty' }, 'Save');
    await expectText(dialog.getByRole('alert'), 'must be a decimal string');
    await submit(dialog, { 'Monthly budget': '200' }, 'Save');
    await expectText(panel(page, 'Mission'), 'Lose nothing.');

    await fund.post('/reports', { commentary: 'A quiet day.' });
    await goTo(page, 'Reports');
    await expectText(main, /A quiet day\. Equity \$10,000\.00 .* Beat cash/);
    await goTo(page, 'Overview');
    await expectText(panel(page, 'Latest report'), 'A quiet day.');
  });

  test('pages and filters the audit trail, and is told when an entry was changed', async () => {
    const { fund, page, main } = await openFundPage('Audit trail');
    await expectText(main, 'The chain is whole.');
    for (let count = 1; count <= 50; count++) await fund.post('/tickets', { title: `Chore ${count}.` });
    await expectText(main, 'Owner opened a ticket Chore 50.');
    await button(page, 'Older').click();
    await expectText(main, 'Owner created the company');

    await page.getByRole('button', { name: /opened the desk/ }).click();
    await expectText(main, '"bankroll"');
    await button(page, 'Its entries').click();
    await expect.poll(() => main.getByRole('listitem').count()).toBe(1);

    await queryOnce(
      vigil.databaseUrl,
      `set session_replication_role = replica;
       update audit_entries set actor_name = 'Nobody' where chain_id = '${fund.companyId}' and seq = 3`,
    );
    await button(page, 'Check again').click();
    await expectText(page.getByRole('alert'), 'The chain is broken. Entry 3 has been changed.');
  });

  test('lets a person in and out again, and makes and revokes a token', async () => {
    const { page } = await openFundPage('Settings');
    const shownOnce = async () => {
      const secret = await page.getByRole('dialog').getByRole('textbox').inputValue();
      await button(page, 'Done').click();
      return secret;
    };
    await page.getByRole('link', { name: 'People' }).click();
    await button(page, 'Invite a person').click();
    await submit(
      page.getByRole('dialog'),
      { Email: 'colleague@example.test', 'Access level': 'Trader' },
      'Make invitation',
    );
    await button(page, 'Done').waitFor();
    const theirs = await browser.newPage({ ...phone, failing: /status of 40[34]|net::ERR_INCOMPLETE/ });
    await theirs.goto(await shownOnce());
    await expectText(
      theirs.getByRole('main'),
      /Join Prediction Market Fund You are invited with trader access/,
    );
    await submit(
      theirs.getByRole('main'),
      { 'Your name': 'Colleague', 'New password': 'a long made-up one' },
      'Join',
    );
    const row = panel(page, 'People').getByRole('listitem').filter({ hasText: 'Colleague' });
    await button(theirs, 'Halt').waitFor();
    await row.getByRole('combobox').selectOption('Viewer');
    await button(theirs, 'Halt').waitFor({ state: 'detached' });
    await answer(button(row, 'Remove'), {}, 'Remove');
    await expectText(theirs.getByRole('main'), 'This company could not be opened');

    await page.getByRole('link', { name: 'Your account' }).click();
    await submit(panel(page, 'Password'), { 'New password': 'another made-up one' }, 'Set password');
    await expectText(panel(page, 'Password'), /Current password .* Your password is set/);
    await submit(panel(page, 'You'), { 'Your name': 'Night shift' }, 'Save');
    await expectText(page.getByRole('complementary'), 'Night shift');
    await answer(button(page, 'New token'), { Name: 'A script' }, 'Make token');
    const script = vigil.api.withToken(await shownOnce());
    expect(await script.get('/me')).toMatchObject({ name: 'Night shift' });
    await answer(button(page.getByRole('listitem').filter({ hasText: 'A script' }), 'Revoke'), {}, 'Revoke');
    expect((await script.send('GET', '/me')).status).toBe(401);
  });
});
