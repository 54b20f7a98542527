import { expect, test } from 'vitest';
import { signalFromNews } from './news.ts';
import { sentimentOf } from './sentiment.ts';

test.each([
  ['The council meets on Tuesday', 0],
  ['The wind and the wines', 0],
  ['Talks ADVANCE', 1],
  ['Shares rallied, then surged', 3],
  ['Launch delayed after a crash', -3],
  ['The bill was not approved', -2],
  ['The bill wasn’t approved', -2],
  ["The launch won't be cancelled", 2],
  ['Unlikely to win', -2],
  ['Crew avoids delay and wins', 3],
  ['Fails to win', -4],
  ['Lakers beaten by Celtics', -2],
  ['Lakers have beaten Celtics', 2],
  ['Never fails to win', 4],
  ['No comment. The bill was approved', 2],
  ['Not today but approval follows', 2],
  ['Not one of the many members approved', 2],
  ['The bill may be approved', 1],
  ['A win, and what a win', 2],
  [`${'and '.repeat(500)}victory`, 0],
])('the sentiment of %j is %d', (text, score) => {
  expect(sentimentOf(text)).toBe(score);
});

function signalFor(headline, title = 'Will the bill pass?', summary = '') {
  const item = { id: 'n1', headline, summary, source: 'Wire' };
  return signalFromNews({ item, market: { title }, mid: 400_000, nowMs: 5 });
}

test('a signal carries its cause and the mid of that moment', () => {
  expect(signalFor('Bill\ngains support')).toEqual({
    key: 'news:n1',
    kind: 'news',
    direction: 'yes',
    strength: expect.closeTo(1 / 3),
    summary: 'Wire: Bill gains support',
    mid: 400_000,
    atMs: 5,
  });
});

test('the summary adds to the headline', () => {
  const signal = signalFor('Talks collapse', undefined, 'Members reject the text.');
  expect(signal).toMatchObject({ direction: 'no', strength: expect.closeTo(0.8) });
});

test('bad news favours YES when the market asks about a bad thing', () => {
  expect(signalFor('Engine fails', 'Will the launch be cancelled?').direction).toBe('yes');
});

test.each(['Members meet at noon', 'Gains here, doubts there', ''])('%j gives no signal', (headline) => {
  expect(signalFor(headline)).toBeUndefined();
});
