import { expect, test } from 'vitest';
import { hire, newCompany } from '#core/company.fixtures.ts';
import { nodeAgent } from '#core/tickets/delegation.fixtures.ts';
import { answer, button, expectText, goTo, panel, phone } from '#testing/browser.ts';
import { signInLink, submit, useBrowser } from '#testing/browser.ts';
import { useInstance } from '#testing/instance.ts';
import { describeNeeding } from '#testing/needs.ts';
import { scriptedAgent } from '#workers/runtimes/model.fixtures.ts';

const MARKUP = '<img src=x onerror="document.title=1"><b>Well</b> enough';

describeNeeding(['chromium'], 'the board in a browser', () => {
  const vigil = useInstance();
  const browser = useBrowser();

  async function open(name: string, options = {}) {
    const company = await newCompany(vigil);
    const page = await browser.newPage(options);
    await page.goto(await signInLink(vigil.api));
    await page.getByRole('heading', { level: 1 }).waitFor();
    await page.goto(`${vigil.api.url}/c/${company.companyId}`);
    await goTo(page, name);
    return { company, page, main: page.getByRole('main') };
  }

  test('talks to the CEO from a phone, and sees it work and answer', async () => {
    const { company, page, main } = await open('Messages', phone);
    await expectText(main, 'no agents to talk to');
    const thinking = Promise.withResolvers<void>();
    await scriptedAgent(company, () => ({ text: MARKUP, holdUntil: thinking.promise }), {
      name: 'Ada',
      role: 'ceo',
    });
    const chat = panel(page, 'Conversation with Ada');
    await submit(chat, { Message: 'How are we doing?' }, 'Send');
    await expectText(chat, /How are we doing\? Ada is working…/);
    thinking.resolve();

    await expectText(chat.getByRole('listitem').last(), MARKUP);
    expect(await chat.getByRole('textbox').inputValue()).toBe('');
    expect(await main.locator('img, b').count()).toBe(0);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(phone.viewport.width);
  });

  test('opens a ticket with a verifier and a review, sends the work back, and accepts it', async () => {
    const { company, page, main } = await open('Tickets');
    const runtime = nodeAgent(`
      const [{ reason }] = run.wakes;
      (await import('node:fs')).writeFileSync('answer', reason === 'assigned' ? '41' : '42');
      await call('POST', '/tickets/' + run.ticketId + '/comments', { body: 'Written when ' + reason });
      await call('PATCH', '/tickets/' + run.ticketId, { status: 'done' });`);
    await hire(company, { name: 'Bo', runtime });
    await button(page, 'New ticket').click();
    const dialog = page.getByRole('dialog');
    await dialog.getByRole('checkbox', { name: 'A person must accept the work' }).check();
    const Verifier = 'echo "found $(cat answer)"; grep -q 42 answer';
    await submit(dialog, { Title: 'Find the answer', Assignee: 'Bo', Verifier }, 'Open ticket');

    const card = page.getByRole('article', { name: 'Accept the work on “Find the answer”' });
    await expectText(card, /What Bo says Written when verifier-failed Its verifier passed/);
    await expectText(panel(page, 'Verifier'), /Passed .* found 42 Failed It exited with code 1/);
    await answer(button(card, 'Reject'), { Reason: 'Show your working' }, 'Reject');
    await expectText(card, 'Written when sent-back');
    await expectText(panel(page, 'Comments'), 'Sent back: Show your working');

    await button(card, 'Approve').click();
    await expect.poll(() => main.getByRole('combobox', { name: 'Status' }).inputValue()).toBe('done');
  });
});
