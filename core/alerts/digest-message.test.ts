import { expect, test } from 'vitest';
import { messageOf } from './message.ts';

test('a digest keeps its figures when it is merged with other alerts', () => {
  const { body } = messageOf({ name: 'Fund', url: '' }, [
    { topic: 'digest', title: 'Daily digest', detail: 'Equity $10,000.', page: '' },
    { topic: 'halts', title: 'The desk is halted', detail: 'By hand.', page: '' },
  ]);
  expect(body).toBe('• The desk is halted\n• Daily digest\n\nEquity $10,000.');
});
