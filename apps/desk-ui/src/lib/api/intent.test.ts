import { expect, test } from 'vitest';
import { Intent } from './intent.ts';

test('a clientId is repeated only for the same fields, and only until they succeed', async () => {
  const intent = new Intent();
  const ids: string[] = [];
  const send = (size: string, isAnswered: boolean) =>
    intent
      .send({ size }, ({ clientId }) => {
        ids.push(clientId);
        return isAnswered ? Promise.resolve() : Promise.reject(new Error('No answer.'));
      })
      .catch(() => undefined);

  await send('10', false);
  await send('20', false);
  await send('10', true);
  await send('10', true);
  expect(ids.map((id) => ids.indexOf(id))).toEqual([0, 1, 0, 3]);
});
