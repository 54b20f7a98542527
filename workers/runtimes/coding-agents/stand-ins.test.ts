import path from 'node:path';
import { useInstance } from '#testing/instance.ts';
import { describeNeeding } from '#testing/needs.ts';
import { claudeCode, codex, describeCodingAgent } from './suite.fixtures.ts';

const standIn = path.join(import.meta.dirname, 'stand-in.fixtures.ts');

describeNeeding(['bubblewrap'], 'coding agents', () => {
  const vigil = useInstance();
  describeCodingAgent('a stand-in for Claude Code', vigil, claudeCode(standIn));
  describeCodingAgent('a stand-in for Codex', vigil, codex(standIn));
});
