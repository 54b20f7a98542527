import { expect, test } from 'vitest';
import { newRepository, serveRepository } from '#base/git/repository.fixtures.ts';
import { hire, newCompany } from '#core/company.fixtures.ts';
import { skillText } from '#core/skills/skills.fixtures.ts';
import { answer, button, expectText, goTo, panel, phone, signInLink, useBrowser } from '#testing/browser.ts';
import { useInstance } from '#testing/instance.ts';
import { describeNeeding } from '#testing/needs.ts';

describeNeeding(['chromium'], 'skills in a browser', () => {
  const vigil = useInstance();
  const browser = useBrowser();

  test('an owner pastes a git URL, reads the skill, approves it and gives it to an agent', async () => {
    const company = await newCompany(vigil);
    const agent = await hire(company, { name: 'Clerk' });
    const repository = await newRepository({
      'SKILL.md': skillText('audit', 'Add it up <b>twice</b>.\u200b'),
      'scripts/sum.sh': 'echo 4',
    });
    const { url } = await serveRepository(repository);
    const page = await browser.newPage(phone);
    await page.goto(await signInLink(vigil.api));
    await page.waitForURL(/\/c\//);
    await goTo(page, 'Skills');
    await answer(button(page, 'Add a skill'), { 'Git URL': url }, 'Read it');

    const card = page.getByRole('article');
    await expectText(card, `pinned to ${repository.first.slice(0, 12)}`);
    await expectText(card, 'Add it up <b>twice</b>.⟨U+200B⟩');
    await card.getByText('scripts/sum.sh').click();
    await expectText(card, /Program echo 4/);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(phone.viewport.width);
    await card.getByRole('button', { name: /^Approve/ }).click();
    await company.find('/skills');

    await page.goto(`${vigil.api.url}/c/${company.companyId}/agents/${agent.id}`);
    await button(panel(page, 'Skills'), 'Choose').click();
    await page.getByRole('checkbox', { name: 'audit' }).check();
    await button(page.getByRole('dialog'), 'Save').click();
    await expectText(panel(page, 'Skills'), 'audit');
    expect(await company.list('/skills')).toMatchObject([{ name: 'audit', agentIds: [agent.id] }]);
  });
});
