import { expect, test } from 'vitest';
import { stretchesOf } from './patch.ts';

test('a changed line that looks like a heading is still shown as a change', () => {
  const heading = ['diff --git a/q.sql b/q.sql', 'index 1..2 100644', '--- a/q.sql', '+++ b/q.sql'];
  const body = ['@@ -1,2 +1,3 @@', ' index a', '--- a comment', '+++ b', '+diff --git a/x b/x'];
  const next = ['diff --git a/run b/run', 'old mode 100644', 'new mode 100755'];
  expect(stretchesOf(`${[...heading, ...body, ...next].join('\n')}\n`)).toEqual([
    { kind: 'heading', text: heading[0] },
    { kind: 'place', text: body[0] },
    { kind: 'same', text: ' index a' },
    { kind: 'removed', text: '--- a comment' },
    { kind: 'added', text: '+++ b\n+diff --git a/x b/x' },
    { kind: 'heading', text: next.join('\n') },
  ]);
});
