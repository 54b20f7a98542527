import { expect, test } from 'vitest';
import { describeNeeding, sharedPath } from '#testing/needs.ts';
import { generalPairs, isHeldOut, score, scoreResults, scoreSearch, sportsPairs } from './score-pairs.ts';

describeNeeding(['shared'], 'the matcher on model-labelled pairs', () => {
  const folder = sharedPath('data/catalogues');

  test('no general pair is wrongly the same, and over half of the twins outside the House are found', () => {
    const pairs = generalPairs(folder);
    expect(score(pairs)).toMatchObject({ pairs: 487, wrong: 0 });
    const notHouse = pairs.filter(({ family }) => family !== 'House races');
    for (const { right, twins } of [score(notHouse), score(notHouse.filter(isHeldOut))])
      expect(right / twins).toBeGreaterThan(0.5);
  });

  test('settled games that are judged the same were paid alike at both venues', () => {
    const { same, inverted, paidOtherwise } = scoreResults(folder);
    expect(Math.min(inverted, same - inverted)).toBeGreaterThan(300);
    expect(paidOtherwise).toBe(0);
  });

  test('no game is wrongly the same or the wrong way round, and a search finds nine twins in ten', () => {
    expect(score(sportsPairs(folder, false))).toMatchObject({ pairs: 248, wrong: 0 });
    const { proposed, twins, wrong } = scoreSearch(sportsPairs(folder, true));
    expect(wrong).toBe(0);
    expect(proposed / twins).toBeGreaterThan(0.9);
  });
});
