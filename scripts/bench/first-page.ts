import { chromium } from 'playwright-core';
import { findExecutable } from '#base/confinement/find-executable.ts';
import { loadBundled } from '#core/templates/sources.ts';
import { BuiltVigil } from './built-vigil.ts';
import { report } from './measures.ts';

/** All the script that a browser with an empty cache fetches to show the fund's overview, with an order waiting. */
export async function benchFirstPage(): Promise<void> {
  await using vigil = new BuiltVigil();
  await vigil.start();
  await vigil.import(await loadBundled('prediction-market-fund'));
  const { id } = await vigil.call<{ id: string }>('GET', '/me');
  const link = await vigil.call<{ path: string }>('POST', `/people/${id}/sign-in-links`, {});

  await using browser = await chromium.launch({
    executablePath: findExecutable('chromium'),
    env: { HOME: vigil.folder },
    args: ['--disable-background-networking', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
  const page = await browser.newPage({ serviceWorkers: 'block' });
  const sizes: Promise<number>[] = [];
  page.on('requestfinished', (request) => {
    if (request.url().endsWith('.js')) sizes.push(request.sizes().then((size) => size.responseBodySize));
  });
  await page.goto(vigil.url + link.path);
  await page.getByRole('button', { name: 'Approve', exact: true }).waitFor({ timeout: 90_000 });
  report(
    "The first page's JavaScript, KB",
    (await Promise.all(sizes)).reduce((sum, bytes) => sum + bytes, 0) / 1_000,
  );
}
