import { expect, test } from 'vitest';
import { youngCompany } from '#core/governance/mission.fixtures.ts';
import { MODEL, useModelProvider } from '#core/meter/calls.fixtures.ts';
import { PROVIDER_KEY } from '#core/meter/meter.fixtures.ts';
import { answer, button, expectText, goTo, panel, signInLink, submit, useBrowser } from '#testing/browser.ts';
import { useInstance } from '#testing/instance.ts';
import { describeNeeding } from '#testing/needs.ts';

describeNeeding(['chromium'], 'the board in a browser', () => {
  const vigil = useInstance();
  const browser = useBrowser();
  const provider = useModelProvider();

  test('starts from a mission, approves goals and a hire, restores a job, and undoes a firing', async () => {
    provider.script(youngCompany);
    const page = await browser.newPage();
    const main = page.getByRole('main');
    await page.goto(await signInLink(vigil.api));
    const form = panel(page, 'Start from a mission');
    await form.getByLabel('API key').fill(PROVIDER_KEY);
    await form.getByText('Address and price').click();
    await form.getByRole('checkbox').check();
    const mission = { Name: 'Tide Tables', Mission: 'Publish a letter about the sea.' };
    await submit(form, { ...mission, Model: MODEL, Address: provider.url }, 'Start the company');
    await page.waitForURL('**/c/*');

    await goTo(page, 'Inbox');
    const goals = page.getByRole('article', { name: 'Set 2 goals' });
    await expectText(goals, /CEO says Readers need .* Publish the first issue .* Keep to a weekly rhythm/);
    await button(goals, 'Approve').click();
    const hire = page.getByRole('article', { name: 'Hire Writer as writer' });
    await expectText(hire, /Budget \$20 a month .* Reports to CEO Serves Publish the first issue/);
    await expectText(hire, /Trial Done It cost \$0\.\d+ of at most \$1\.00.* Result Here is the result\./);
    await button(hire, 'Approve').click();
    await expectText(hire.getByRole('status'), /approved/i);

    await goTo(page, 'Org chart');
    await main.getByRole('link', { name: 'Writer' }).click();
    await expectText(panel(page, 'Tickets'), 'Write issue 1');
    const history = panel(page, 'Job history');
    await answer(button(history, 'Rewrite'), { Text: 'Write <b>less</b>.', Reason: 'Too long.' }, 'Save');
    await button(history, 'Changes in version 2').click();
    const dialog = page.getByRole('dialog');
    await expectText(dialog, /Removed: Write the newsletter\. Added: Write <b>less<\/b>\./);
    await page.keyboard.press('Escape');
    await button(history, 'Changes in version 1').click();
    await button(dialog, 'Restore this version').click();
    await expectText(history, /Version 3 .* Restored version 1\. .* Version 2 .* Version 1 by CEO/);

    await answer(button(page, 'Fire'), { Reason: 'A mistake.' }, 'Fire');
    await expectText(main, /Fired by .*: A mistake\./);
    await answer(button(page, 'Undo the firing'), {}, 'Reinstate');
    await button(page, 'Fire').waitFor();
    const [{ id }] = await vigil.api.list('/companies');
    expect(await vigil.api.inCompany(id).list('/agents')).toMatchObject([
      { name: 'Writer', status: 'active', standing: 'staff', jobDescription: 'Write the newsletter.' },
      { name: 'CEO' },
    ]);
  });
});
