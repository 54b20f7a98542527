import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { describeNeeding, sharedPath } from '#testing/needs.ts';
import { DAY_MS, iso, marketRow, orderRow, scripted, until } from './venue.fixtures.ts';

function checkerOf(spec) {
  const options = { strict: false, validateFormats: false, validateSchema: false };
  const [exact, coercing] = [new Ajv(options), new Ajv({ ...options, coerceTypes: 'array' })];
  const resolved = (node) => {
    if (typeof node !== 'object' || node === null) return node;
    if (Array.isArray(node)) return node.map(resolved);
    if (node.$ref)
      return resolved(
        node.$ref
          .split('/')
          .slice(1)
          .reduce((parent, name) => parent[name], spec),
      );
    return Object.fromEntries(Object.entries(node).map(([name, child]) => [name, resolved(child)]));
  };
  const problems = (ajv, schema, value) =>
    ajv.validate({ ...schema, additionalProperties: false }, value) ? [] : [ajv.errorsText()];

  return ({ method, path, searchParams, body }) => {
    const template = [path, ...Object.keys(spec.paths)].find(
      (name) =>
        spec.paths[name]?.[method.toLowerCase()] &&
        new RegExp(`^${name.replace(/{\w+}/g, '[^/]+')}$`).test(path),
    );
    if (!template) return ['no such route'];
    const { parameters = [], requestBody } = spec.paths[template][method.toLowerCase()];
    const inQuery = resolved(parameters).filter((parameter) => parameter.in === 'query');
    const querySchema = {
      type: 'object',
      properties: Object.fromEntries(inQuery.map(({ name, schema }) => [name, schema])),
      required: inQuery.filter(({ required }) => required).map(({ name }) => name),
    };
    const query = Object.fromEntries(
      [...searchParams.keys()].map((name) => [
        name,
        searchParams.getAll(name).length > 1 ? searchParams.getAll(name) : searchParams.get(name),
      ]),
    );
    const bodySchema = resolved(requestBody)?.content['application/json'].schema;
    return [
      ...problems(coercing, querySchema, query),
      ...(bodySchema ? problems(exact, bodySchema, body) : []),
    ];
  };
}

describeNeeding(['shared'], "Kalshi's OpenAPI spec", () => {
  test('allows every request that the connector makes', async () => {
    const check = checkerOf(
      parse(readFileSync(sharedPath('venues/kalshi/spec/openapi-3.28.0-merged.yaml'), 'utf8')),
    );
    const [kalshi, keyless] = [await scripted(), await scripted({ keyless: true })];
    const { account, markets, routes } = kalshi;
    const span = { fromMs: Date.now() - 200 * DAY_MS, toMs: Date.now() };
    kalshi.data.archived.push(marketRow('OLD', { close_time: iso(-100 * DAY_MS) }));
    routes['GET /series/RAIN/markets/OLD/candlesticks'] = { candlesticks: [] };
    routes['GET /historical/fills'] = { fills: [] };
    routes['GET /historical/orders'] = { orders: [] };
    routes['GET /portfolio/orders/v-1'] = { order: orderRow('', { fill_count_fp: '1.00' }) };
    routes['GET /portfolio/balance'] = { balance_dollars: '5.00' };

    account.listen();
    const filters = [{ series: 'RAIN' }, { tag: 'climate' }, { closesWithinHours: 48 }];
    const selection = {
      watchlist: ['A', 'RAIN-26'],
      filters: filters.map((more) => ({ marketsMax: 5, ...more })),
    };
    await Promise.all([
      markets.discover(selection),
      markets.discover(selection, span),
      keyless.follow('A', 'B'),
    ]);
    await markets.candles((await markets.lookUp(['kalshi:OLD']))[0].market, span, 1_440);
    for (const type of ['ioc', 'fok', 'rest', 'post-only']) {
      await account.send(
        await kalshi.prepared({ type, expiresAtMs: Date.now() + 60_000 }, { reduces: true }),
      );
    }
    const placed = await kalshi.prepared({}, { venueOrderId: 'v-1' });
    const lost = await kalshi.prepared({}, { atMs: span.fromMs });
    await Promise.all([account.cancel(placed), account.inquire(placed), account.inquire(lost)]);
    await Promise.all([account.backfill(span.fromMs), account.identify(), kalshi.connection.diagnose()]);
    await until(() => expect(keyless.requests.map(({ path }) => path)).toContain('/markets/orderbooks'));

    const requests = [...kalshi.requests, ...keyless.requests];
    expect(new Set(requests.map(({ method, path }) => method + path)).size).toBeGreaterThanOrEqual(25);
    expect(
      requests.flatMap((request) => check(request).map((problem) => `${request.path}: ${problem}`)),
    ).toEqual([]);
    const order = requests.find(({ body }) => body);
    expect(check({ ...order, body: { ...order.body, price: 0.4 } })).toEqual(['data/price must be string']);
    expect(
      check({ method: 'GET', path: '/markets', searchParams: new URLSearchParams('status=finalized') }),
    ).toHaveLength(1);
  });
});
