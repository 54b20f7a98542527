import { codex, describeCodingAgent, type Subject } from '#workers/runtimes/coding-agents/suite.fixtures.ts';
import { useConfinedInstance } from './confined.fixtures.ts';
import { install } from './install.ts';

const packages = await install('@openai/codex@0.177.3');
const target = `${process.arch === 'x64' ? 'x86_64' : 'aarch64'}-unknown-linux-musl`;
const binary = `${packages}/@openai/codex-linux-${process.arch}/vendor/${target}/bin/codex`;
const vigil = useConfinedInstance();

/** Codex has its newer models call tools from a script. */
const inScript = (name: string, input: object) => ({
  name: 'functions.exec',
  freeform: `text(await tools.${name}(${JSON.stringify(input)}))`,
});

const scripting: Subject = {
  ...codex(binary, 'gpt-6-sol'),
  tool: (name, input) => inScript(`mcp__vigil__${name}`, input),
  shell: (cmd) => inScript('exec_command', { cmd }),
};

describeCodingAgent('Codex with gpt-5', vigil, codex(`${packages}/.bin/codex`));
describeCodingAgent('Codex with gpt-6-sol, which calls tools from a script', vigil, scripting);
