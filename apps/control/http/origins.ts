import type { FastifyRequest } from 'fastify';
import { Refusal } from '#base/errors.ts';
import type { Core } from '#core/core.ts';

const LOOPBACK = /^(127\.0\.0\.1|localhost|\[::1\])$/;

/** The address under which this caller knows us. Of a Host header only a loopback one is believed. */
export function originOf({ publicUrl }: Core, { host, hostname, headers, server }: FastifyRequest): string {
  const isLocal = LOOPBACK.test(hostname) && headers['x-forwarded-for'] === undefined;
  if (publicUrl !== undefined && !isLocal) return publicUrl;
  return (isLocal && URL.parse(`http://${host}`)?.origin) || server.listeningOrigin;
}

/** A browser sends its cookie on any page's behalf, even a page on another port of this machine. */
export function refuseCrossSite({ publicUrl }: Core, { method, headers }: FastifyRequest): void {
  if (method === 'GET' || method === 'HEAD') return;
  const { origin, host, 'sec-fetch-site': site } = headers;
  const isOurs =
    site === undefined
      ? origin === undefined || origin === publicUrl || URL.parse(origin)?.host === host
      : site === 'same-origin';
  if (!isOurs) throw new Refusal('forbidden', 'A page on another site may not act for a signed-in browser.');
}
