import { expect, test } from 'vitest';
import { Progress } from './progress.ts';

function shown(isTTY) {
  let text = '';
  const progress = new Progress({ isTTY, write: (more) => (text += String(more)) });
  for (let done = 0; done <= 100; done++) {
    progress.show(done, 100);
    if (done === 50) progress.note('A note.');
  }
  progress.end();
  return text;
}

test('a terminal gets one bar, with notes above it', () => {
  const visible = shown(true)
    .split('\n')
    .map((line) => line.split('\r\x1b[K').at(-1));
  expect(visible).toEqual(['A note.', `[${'#'.repeat(30)}] 100% (100 of 100 pieces)`, '']);
});

test('a log gets a plain line at each tenth', () => {
  const lines = shown(false).trim().split('\n');
  expect(lines).toHaveLength(12);
  expect(lines.slice(5, 7)).toEqual(['Downloaded 50% (50 of 100 pieces)', 'A note.']);
});
