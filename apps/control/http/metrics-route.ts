import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import type { FastifyInstance } from 'fastify';
import type { Registry } from 'prom-client';
import { sha256Hex } from '#base/crypto/hash.ts';
import { authorize } from '#core/actions/authorize.ts';
import { INSTANCE_CHAIN } from '#core/audit/chain.ts';
import type { Core } from '#core/core.ts';
import type { Sample } from '#core/instance/metrics.ts';
import { bearerOf, type Authenticate } from './authentication.ts';

const METRICS_PATH = '/api/metrics';
const buckets = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10];

async function startCounting(core: Core): Promise<Registry> {
  const prometheus = await import('prom-client');
  const register = new prometheus.Registry();
  prometheus.collectDefaultMetrics({ register });
  for (const metric of core.registry.metrics.values()) {
    const described = {
      name: metric.name,
      help: metric.help,
      labelNames: metric.labelNames,
      registers: [register],
    };
    if (metric.kind === 'gauge') {
      const gauge = new prometheus.Gauge({
        ...described,
        async collect(): Promise<void> {
          const samples = await metric.read(core);
          gauge.reset();
          for (const { labels, value } of samples) gauge.set(labels, value);
        },
      });
      continue;
    }
    const tally =
      metric.kind === 'counter'
        ? new prometheus.Counter(described)
        : new prometheus.Histogram({ ...described, buckets });
    const count = (sample: unknown): void => {
      const { labels, value } = sample as Sample;
      if (tally instanceof prometheus.Counter) tally.inc(labels, value);
      else tally.observe(labels, value);
    };
    subscribe(metric.name, count);
    core.closing.addEventListener('abort', () => unsubscribe(metric.name, count));
  }
  return register;
}

/** Given a token for scrapers it counts from the start, and otherwise from the first scrape. */
export async function addMetricsRoute(
  app: FastifyInstance,
  core: Core,
  authenticate: Authenticate,
  token: string | undefined,
): Promise<void> {
  let counting = token === undefined ? undefined : startCounting(core);
  await counting;
  app.get(METRICS_PATH, async (request, reply) => {
    // Hashes are compared, so that the time taken says nothing of the token.
    const isScraper = token !== undefined && sha256Hex(bearerOf(request) ?? '') === sha256Hex(token);
    if (!isScraper) await authorize(core, await authenticate(request), 'operator', INSTANCE_CHAIN);
    const register = await (counting ??= startCounting(core));
    const text = await register.metrics();
    return reply.type(register.contentType).send(text);
  });
}

export const metricsPaths = {
  [METRICS_PATH]: {
    get: {
      summary: 'Prometheus metrics, for the operator or the bearer of VIGIL_METRICS_TOKEN',
      responses: { 200: { description: "In Prometheus's text format.", content: { 'text/plain': {} } } },
    },
  },
};
