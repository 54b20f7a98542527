import { expect, test } from 'vitest';
import { query } from '#core/company.fixtures.ts';
import { useInstance } from '#testing/instance.ts';
import { goLive, openPaperDesk, quoted, setKey, startVenue } from '#testing/venues.ts';
import { fileOf, priceNow, SAYS_ITS_LEVEL } from './strategies.fixtures.ts';

const vigil = useInstance();

test('going live takes along each strategy with its code, capital, weight and series', async () => {
  const at = await startVenue('kalshi');
  const paper = await openPaperDesk(vigil, at);
  await quoted(paper, at.market);
  await setKey(paper, at);
  await paper.post('/strategies', { source: fileOf('mine', SAYS_ITS_LEVEL), params: { level: 0.69 } });
  await paper.send('PUT', '/strategies/mine/capital', { capital: '50' });
  await paper.delete('/strategies/trend');
  await paper.post('/series/rain', { points: [{ at: '2026-01-01T00:00:00Z', value: 1 }] });
  await query(vigil, `update strategies set weight = 0.5 where name = 'mine'`);

  const live = await goLive(vigil, paper, at);
  const rosterOf = async (company) =>
    (await company.list('/strategies')).map(({ name, version, status, weight }) => ({
      name,
      version,
      status,
      weight,
    }));
  expect(await rosterOf(live)).toEqual(await rosterOf(paper));
  expect(await live.list('/series')).toMatchObject([{ name: 'rain', points: 1 }]);
  expect(await live.post('/recalibrations')).toEqual({ changed: [] });
  await priceNow(live, at.market);
  const forecast = await live.find('/forecasts?strategy=mine');
  expect(forecast).toMatchObject({ rawProbability: 0.69, shadow: false });
  expect(forecast.probability).toBeCloseTo(0.59, 9);
}, 60_000);
