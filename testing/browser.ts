import { AxeBuilder } from '@axe-core/playwright';
import { chromium, type Browser, type BrowserContextOptions, type Locator, type Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, vi } from 'vitest';
import { packageRoot } from '#base/package-root.ts';
import { oneAtATime } from '../bin/one-at-a-time.js';
import { buildUi, isUiBuilt } from '../bin/ui-build.js';
import type { Api } from './api.ts';
import { findProgram } from './needs.ts';

export const monitor = { viewport: { width: 1440, height: 900 }, colorScheme: 'light' } as const;
export const phone = { viewport: { width: 390, height: 844 }, colorScheme: 'dark', hasTouch: true } as const;

const NO_CALLS_HOME = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-quic',
  '--disable-sync',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  '--no-first-run',
];

// The address bar's own pages cost over a second of processor time for each window.
// This flag replaces Playwright's, so the features of its list that call out are named again.
const UNUSED_FEATURES = [
  [
    'WebUIOmniboxPopup',
    'WebUIOmniboxAimPopup',
    'WebUIOmniboxFullPopup',
    'InitialWebUI',
    'PreloadTopChromeWebUI',
  ],
  ['AimEnabled', 'LensOverlay', 'MediaRouter', 'NetworkTimeServiceQuerying', 'OptimizationHints'],
  ['PreconnectToSearch', 'SkipListAccountsWithoutGaiaCookies', 'Translate', 'PaintHolding'],
].flat();

interface PageOptions extends BrowserContextOptions {
  /** Chromium logs each failed request as an error. This matches those that the test brings about. */
  readonly failing?: RegExp;
}

/** Whatever the console calls an error, and any request that would leave this machine, fails the test. */
async function openWatchedPage(browser: Browser, { failing, ...options }: PageOptions): Promise<Page> {
  const context = await browser.newContext({
    ...monitor,
    reducedMotion: 'reduce',
    serviceWorkers: 'block',
    ...options,
  });
  context.setDefaultTimeout(15_000);
  const problems: string[] = [];
  context.on('weberror', (thrown) => problems.push(String(thrown.error().stack)));
  context.on('console', (message) => {
    const line = `${message.text()} ${message.location().url}`;
    const isExpected = line.startsWith('Failed to load resource') && failing?.test(line);
    if (message.type() === 'error' && !isExpected) problems.push(line);
  });
  context.on('request', (request) => {
    if (new URL(request.url()).hostname !== '127.0.0.1') problems.push(`A request for ${request.url()}`);
  });
  onTestFinished(async () => {
    await context.close();
    expect(problems).toEqual([]);
  });
  return context.newPage();
}

/** One Chromium for a suite that needs it. Each page has cookies of its own, and closes when its test ends. */
export function useBrowser(): { newPage(options?: PageOptions): Promise<Page> } {
  vi.setConfig({ testTimeout: 90_000 });
  let browser: Browser | undefined;
  beforeAll(async () => {
    if (!isUiBuilt(packageRoot)) {
      await oneAtATime(
        packageRoot,
        async () => void (isUiBuilt(packageRoot) || (await buildUi(packageRoot))),
      );
    }
    browser = await chromium.launch({
      executablePath: findProgram('chromium'),
      args: ['--disable-gpu', `--disable-features=${UNUSED_FEATURES.join()}`, ...NO_CALLS_HOME],
    });
  }, 180_000);
  afterAll(() => browser?.close());
  return { newPage: (options = {}) => openWatchedPage(browser!, options) };
}

/** A link that signs in the operator, or another person. */
export async function signInLink(operator: Api, personId?: string): Promise<string> {
  const id = personId ?? (await operator.get('/me')).id;
  return operator.url + (await operator.post(`/people/${id}/sign-in-links`)).path;
}

/** Waits until a part of the page says something, and shows what it said instead if it never does. */
export function expectText(part: Locator, text: string | RegExp, timeout = 15_000): Promise<void> {
  const read = async () => (await part.allInnerTexts()).join(' ').replaceAll(/\s+/g, ' ');
  return expect.poll(read, { timeout, interval: 50 }).toMatch(text);
}

export const button = (within: Page | Locator, name: string) =>
  within.getByRole('button', { name, exact: true });
export const panel = (page: Page, name: string) => page.getByRole('region', { name, exact: true });

/** Goes to one of the company's pages through the sidebar, or through the menu of a phone. */
export async function goTo(page: Page, name: string): Promise<void> {
  if (page.viewportSize()!.width === phone.viewport.width) await button(page, 'Menu').click();
  const link = page.getByRole('navigation', { name: 'Pages', exact: true }).getByRole('link', { name });
  const path = await link.getAttribute('href');
  await link.click();
  await page.waitForURL(({ pathname }) => pathname === path);
}

/** Fills fields by their labels, in order, and presses a button. */
export async function submit(form: Locator, fields: Record<string, string>, action: string): Promise<void> {
  for (const [name, value] of Object.entries(fields)) {
    const choice = form.getByRole('combobox', { name });
    const field = choice.or(form.getByRole('textbox', { name }));
    await field.waitFor();
    await ((await choice.count()) > 0 ? field.selectOption({ label: value }) : field.fill(value));
  }
  await button(form, action).click();
}

/** Presses a button that opens a dialog, submits that, and waits until it has closed. */
export async function answer(opener: Locator, fields: Record<string, string>, action: string): Promise<void> {
  await opener.click();
  const title = await opener.page().getByRole('dialog').getAttribute('aria-label');
  const dialog = opener.page().getByRole('dialog', { name: title!, exact: true });
  await submit(dialog, fields, action);
  await expect.poll(() => dialog.allInnerTexts()).toEqual([]);
}

/** Fails on what axe finds serious or critical, and on a page that is wider than its screen. */
export async function expectUsable(page: Page): Promise<void> {
  await expect.poll(() => page.locator('[role=status][aria-busy=true]').count()).toBe(0);
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    .options({ resultTypes: ['violations'] })
    .analyze();
  const serious = violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(
      ({ id, nodes }) =>
        `${id}: ${nodes
          .map(({ html }) => html.slice(0, 120))
          .slice(0, 3)
          .join(' | ')}`,
    );
  expect.soft(serious, page.url()).toEqual([]);
  expect
    .soft(await page.evaluate('document.documentElement.scrollWidth'), page.url())
    .toBe(page.viewportSize()!.width);
}

/** Waits until the service worker has the desk's files. */
export const expectInstalled = (page: Page): Promise<void> =>
  expect.poll(() => page.evaluate('navigator.serviceWorker.controller !== null')).toBe(true);
