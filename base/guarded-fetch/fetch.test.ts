import { brotliCompressSync, deflateSync, gzipSync } from 'node:zlib';
import { expect, test, vi } from 'vitest';
import { guardedFetch } from './index.ts';
import { serve } from './server.fixtures.ts';

// Every address here is one of the test's own servers, and no name reaches a real resolver.

const toLoopback = () => vi.fn(async () => [{ address: '127.0.0.1', family: 4 }]);
const limits = { headers: {}, bytesMax: 100_000, timeoutMs: 10_000, redirectsMax: 3 };
const get = (url: string, changes = {}) =>
  guardedFetch(new URL(url), { ...limits, ownNetwork: true, resolve: toLoopback(), ...changes });
const hello = () => serve((_request, response) => response.end('hello'));
const redirectTo = (location: string) =>
  serve((_request, response) => response.writeHead(302, { location }).end());

test.each(['127.0.0.1', '2130706433', '0x7f.1', '[::ffff:127.0.0.1]', 'localhost', 'news.example.test'])(
  '%s is refused before any request',
  async (host) => {
    const { port, requests } = await hello();
    await expect(get(`http://${host}:${port}/`, { ownNetwork: false })).rejects.toThrow('private network');
    expect(requests).toEqual([]);
  },
);

test('a name is resolved once, and the request goes to that answer', async () => {
  const { port, requests } = await hello();
  const resolve = toLoopback();
  expect(String((await get(`http://news.example.test:${port}/`, { resolve })).body)).toBe('hello');
  expect(resolve).toHaveBeenCalledOnce();
  expect(requests[0]!.headers.host).toBe(`news.example.test:${port}`);
});

test.each(['127.0.0.1', 'news.example.test'])(
  'an allowed server cannot redirect to another at %s',
  async (host) => {
    const other = await hello();
    const { url } = await redirectTo(`http://${host}:${other.port}/`);
    await expect(get(url)).rejects.toThrow('private network');
    expect(other.requests).toEqual([]);
  },
);

test('redirects within an allowed server are followed, up to the limit', async () => {
  const { url, requests } = await serve((request, response) => {
    const left = Number(request.url!.slice(1));
    response.writeHead(left > 0 ? 301 : 200, { location: `/${left - 1}` }).end();
  });
  expect((await get(`${url}/3`)).url.pathname).toBe('/0');
  await expect(get(`${url}/9`)).rejects.toThrow('redirects more than 3 times');
  expect(requests).toHaveLength(8);
});

test.each([
  ['data:text/plain,hello', 'only http and https'],
  ['http://', 'no valid address'],
])('a redirect to %s is refused', async (location, words) => {
  await expect(get((await redirectTo(location)).url)).rejects.toThrow(words);
});

test.each([
  ['gzip', gzipSync],
  ['deflate', deflateSync],
  ['br', brotliCompressSync],
  ['identity', (bytes: Buffer) => bytes],
])('a body in %s is read up to the limit', async (encoding, pack) => {
  const { url } = await serve((request, response) => {
    response.writeHead(200, { 'content-encoding': encoding });
    response.end(pack(Buffer.alloc(Number(request.url!.slice(1)))));
  });
  expect((await get(`${url}/100000`)).body).toHaveLength(100_000);
  await expect(get(`${url}/100001`)).rejects.toThrow('larger than 0.1 MB');
});

test.each([
  [
    'says that it is too long',
    (reply) => reply.writeHead(200, { 'content-length': 1e9 }).write('a'),
    'larger than',
  ],
  [
    'is not the gzip it claims',
    (reply) => reply.writeHead(200, { 'content-encoding': 'gzip' }).end('abc'),
    'unpacked',
  ],
  ['is cut off', (reply) => reply.write('a', () => reply.destroy()), 'broke off'],
  ['is not HTTP', (reply) => reply.socket.end('hello\r\n\r\n'), 'not valid HTTP'],
])('a reply that %s is refused', async (_what, answer, words) => {
  await expect(get((await serve((_request, response) => answer(response))).url)).rejects.toThrow(words);
});

test('the time limit covers the look-up, the headers and the body', async () => {
  const { url, port } = await serve((request, response) => request.url === '/body' && response.write('a'));
  const resolve = () => new Promise(() => undefined);
  for (const stalled of [`http://news.example.test:${port}/`, url, `${url}/body`])
    await expect(get(stalled, { timeoutMs: 100, resolve })).rejects.toThrow('took more than 0.1 s');
});
