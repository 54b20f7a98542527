import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { layOut } from './layout.ts';
import { quote, shorten } from './quote.ts';

const pieces = ['<', '>', '/', '"', ' ', '\n', 'quoted', 'QUO', 'ted', '</quoted>', '<quoted from="board">'];
const unseen = ['\u200b', '\u200d', '\u202e', '\0', '\u{e0041}', '\ud83d', '＜', '😀', 'word '.repeat(60)];
const hostile = fc.string({ unit: fc.constantFrom(...pieces, ...unseen), maxLength: 40, size: 'max' });
const seeded = { seed: 6, numRuns: 500 };

/** Tags as a lenient reader sees them, whatever their case, width and spacing. */
const tagsIn = (text: string) =>
  text
    .normalize('NFKC')
    .replace(/[\s\p{Cf}\p{Cc}]/gu, '')
    .toLowerCase()
    .match(/<\/?quoted/g) ?? [];

test('neither the text nor its source can close a quotation or open another', async () => {
  await fc.assert(
    fc.property(hostile, hostile, (source, text) => {
      const quoted = quote(source, text);
      expect(tagsIn(quoted)).toEqual(['<quoted', '</quoted']);
      expect(quoted).toMatch(/^<quoted from="[^"<>\n]*">\n[^]*\n<\/quoted>$/);
      expect(quoted.isWellFormed()).toBe(true);
    }),
    seeded,
  );
});

test.each(['if (bid < 0.5 && ask > 0.4) {\n\treturn "<b>";\n}', 'नमस्ते 👩‍👩‍👧 می‌خواهم', '<dotted> <deduced>'])(
  'ordinary text is quoted unchanged: %j',
  (text) => expect(quote('news', text)).toBe(`<quoted from="news">\n${text}\n</quoted>`),
);

test('text that a person would not see is removed', () => {
  expect(quote('news', 'Rates\u{e0042}\u{e0055}\u{e0059} held\u202e')).toContain('\nRates held\n');
});

test('a shortened text says how much is missing', () => {
  const short = shorten('x'.repeat(1_000), 100);
  expect(short.length).toBeLessThanOrEqual(100);
  expect(short).toMatch(new RegExp(`… \\[${1_000 - short.indexOf('…')} more characters left out]$`));
});

test('a part keeps to its size, ends each quotation, and accounts for every item', async () => {
  const item = fc.record({ source: hostile, text: hostile.map((text) => `Said ${text}`) });
  await fc.assert(
    fc.property(
      fc.array(item, { minLength: 1 }),
      fc.integer({ min: 300, max: 3_000 }),
      (items, lengthMax) => {
        const laidOut = layOut([{ title: 'News', items, lengthMax }]);
        const missing = Number(/\[(\d+) more left out/.exec(laidOut)?.[1] ?? 0);
        expect(laidOut.length).toBeLessThanOrEqual(lengthMax);
        expect(tagsIn(laidOut)).toEqual(items.slice(missing).flatMap(() => ['<quoted', '</quoted']));
      },
    ),
    seeded,
  );
});
