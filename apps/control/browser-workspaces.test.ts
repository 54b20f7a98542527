import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { newRepository } from '#base/git/repository.fixtures.ts';
import { newCompany, runningAgent } from '#core/company.fixtures.ts';
import { branchAfter } from '#core/workspaces/workspaces.fixtures.ts';
import { answer, button, expectText, panel, phone, signInLink, useBrowser } from '#testing/browser.ts';
import { useInstance } from '#testing/instance.ts';
import { describeNeeding } from '#testing/needs.ts';

describeNeeding(['chromium'], 'workspaces in a browser', () => {
  const vigil = useInstance();
  const browser = useBrowser();

  test("an owner sets a repository, reads an agent's work, takes it and discards the rest", async () => {
    const company = await newCompany(vigil);
    const repository = await newRepository({ 'README.md': 'Hello\nOld\n' });
    const ticket = await company.post('/tickets', { title: 'Write the page' });
    const page = await browser.newPage({ ...phone, failing: /status of 404 .*files\?path=site$/ });
    await page.goto(await signInLink(vigil.api));
    await page.getByRole('main').getByRole('heading').first().waitFor();
    const home = `${vigil.api.url}/c/${company.companyId}`;
    await page.goto(`${home}/settings`);
    const settings = panel(page, 'Local programs');
    await answer(button(settings, 'Set repository'), { Address: repository.folder }, 'Save');
    await expectText(settings, `Each ticket gets a branch from ${repository.folder}`);

    await page.goto(`${home}/tickets/${ticket.id}`);
    const workspace = panel(page, 'Workspace');
    await expectText(workspace, 'gets a branch from');
    const script = `mkdir site; printf '<b>Hi</b>\\342\\200\\256\\n' > site/a.html; printf 'Hello\\nNew\\n' > README.md
      git add .; git commit -qm 'Add the <i>page</i>'`;
    const { head, name } = await branchAfter(company, ticket, script, 'Ada');
    await expectText(
      workspace,
      /1 commit Add the <i>page<\/i> by Ada .* README.md \+1 −1 site\/a.html \+1 −0/,
    );
    await workspace.getByText('Line by line').click();
    await expectText(workspace, /Hello -Old \+New .* \+<b>Hi<\/b>⟨U\+202E⟩/);

    const take = async (label: string) => {
      const [download] = await Promise.all([page.waitForEvent('download'), button(page, label).click()]);
      return download;
    };
    const bundle = await take('Download the commits');
    await expectText(workspace, `git fetch ${bundle.suggestedFilename()} ${name}:${name}`);
    await repository.git('fetch', await bundle.path(), `${name}:${name}`);
    expect(await repository.git('rev-parse', name)).toBe(head);

    await workspace.getByText('All files').click();
    await button(workspace, 'site/').click();
    await button(workspace, 'a.html').click();
    await expectText(page.getByRole('dialog'), '<b>Hi</b>');
    expect(readFileSync(await (await take('Download')).path(), 'utf8')).toBe('<b>Hi</b>\u202E\n');
    await button(page, 'Close').click();
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(phone.viewport.width);

    await answer(button(workspace, 'Discard'), {}, 'Discard');
    await expectText(workspace, 'gets a branch from');

    const { api } = await runningAgent(vigil, company);
    const { id } = await api.post('/network-requests', { rationale: 'To read the tides.' });
    await page.goto(`${home}/inbox/${id}`);
    await expectText(page.getByRole('main'), /reach the network .* this machine's other ports/);
  });
});
