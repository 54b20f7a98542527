import { Command } from 'commander';
import { expect, onTestFinished, test, vi } from 'vitest';
import { delta, opening } from '#connectors/kalshi/frames.fixtures.ts';
import { fileWith } from '#connectors/recordings/recordings.fixtures.ts';
import { addBookCommand } from './book.ts';

async function book(...flags) {
  const printed = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    const spy = vi.spyOn(process[name], 'write').mockImplementation((text) => (printed[name] += text));
    onTestFinished(() => spy.mockRestore());
  }
  const program = new Command();
  addBookCommand(program);
  const file = fileWith([opening('A'), delta('A', 1, 'yes', '0.4000', '2.50')]);
  await program.parseAsync(['book', file, ...flags], { from: 'user' });
  return printed;
}

test('--json prints one document of decimal strings, and warnings go elsewhere', async () => {
  const { stdout, stderr } = await book('--after', '9', '--json');
  expect(stdout).toBe('{"kalshi:A":{"bids":[["0.40","12.5"]],"asks":[["0.45","20"],["0.99","1"]]}}\n');
  expect(stderr).toContain('ends after message 2');
});

test('without it, the book is a table', async () => {
  expect((await book('--after', '1')).stdout.split('\n')).toEqual([
    'kalshi:A',
    '  Size   Bid   Ask  Size',
    '    10  0.40  0.45    20',
    '              0.99     1',
    '',
  ]);
});

test.each(['0', '-1', '1.5', 'ten', ''])('--after %j is refused', async (count) => {
  await expect(book(`--after=${count}`)).rejects.toThrow('--after takes a whole number from 1');
});
