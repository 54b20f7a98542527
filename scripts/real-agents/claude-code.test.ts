import { claudeCode, describeCodingAgent } from '#workers/runtimes/coding-agents/suite.fixtures.ts';
import { useConfinedInstance } from './confined.fixtures.ts';
import { install } from './install.ts';

const packages = await install('@anthropic-ai/claude-code@2.1.358');
// Its install script would only copy this file.
const command = `${packages}/@anthropic-ai/claude-code-linux-${process.arch}/claude`;
const vigil = useConfinedInstance();

describeCodingAgent('Claude Code with claude-sonnet-4-5', vigil, claudeCode(command));
describeCodingAgent('Claude Code with claude-opus-5-5', vigil, claudeCode(command, 'claude-opus-5-5'));
