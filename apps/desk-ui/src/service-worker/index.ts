// Keeps the desk's own files, so that every page still opens while the connection is lost and can say so.
// It keeps nothing from the API: an old price must never pass for a new one.
import { version } from '$app/env';
import { assets, immutable } from '$app/manifest';
import { self } from '$app/service-worker';

const CACHE = `desk-${version}`;
const SHELL = '/';
const files = new Set([...immutable, ...assets].map(({ path }) => new URL(path, self.origin).pathname));

async function keepFiles(): Promise<void> {
  await (await caches.open(CACHE)).addAll([SHELL, ...files]);
}

async function dropOlderFiles(): Promise<void> {
  for (const name of await caches.keys()) if (name !== CACHE) await caches.delete(name);
  await self.clients.claim();
}

const kept = (path: string): Promise<Response | undefined> =>
  caches.match(path, { cacheName: CACHE, ignoreVary: true });

async function openPage(request: Request): Promise<Response> {
  const response = await fetch(request).catch(() => Response.error());
  // A proxy answers for a server that is down.
  const isAway = response.type === 'error' || response.status >= 502;
  return (isAway && (await kept(SHELL))) || response;
}

self.addEventListener('install', (event) => event.waitUntil(keepFiles()));
self.addEventListener('activate', (event) => event.waitUntil(dropOlderFiles()));
self.addEventListener('fetch', (event) => {
  const { request } = event;
  const { origin, pathname } = new URL(request.url);
  if (request.method !== 'GET' || origin !== self.origin || pathname.startsWith('/api/')) return;
  if (request.mode === 'navigate') event.respondWith(openPage(request));
  else if (files.has(pathname)) event.respondWith(kept(pathname).then((found) => found ?? fetch(request)));
});
