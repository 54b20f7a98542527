import type { RuntimeOf } from '#core/agents/runtime.ts';
import { readClaudeEvent } from './coding-agents/claude-events.ts';
import { RETRIES_MAX, type CodingAgent, type Launch, type Setting } from './coding-agents/coding-agent.ts';
import { runCodingAgent } from './coding-agents/run.ts';
import type { Assignment } from './runtime.ts';

/** Left out: the web, which the meter cannot price, and sub-agents and timers, which are Vigil's business. */
const TOOLS = 'Bash,Read,Edit,Write,Glob,Grep,Skill';

const SWITCHES = {
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  DISABLE_AUTOUPDATER: '1',
  CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
  CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1',
  CLAUDE_CODE_DISABLE_BUNDLED_SKILLS: '1',
  CLAUDE_CODE_MAX_RETRIES: String(RETRIES_MAX),
  ENABLE_TOOL_SEARCH: 'false',
};

function launch({ model, instructions, gateway, mcpUrl, folder, resumeId }: Setting): Launch {
  const env = {
    ...SWITCHES,
    ANTHROPIC_BASE_URL: gateway.anthropic,
    // It has a smaller model do its chores, and the gateway admits only the agent's own.
    ANTHROPIC_DEFAULT_HAIKU_MODEL: model,
    ANTHROPIC_DEFAULT_SONNET_MODEL: model,
    ANTHROPIC_DEFAULT_OPUS_MODEL: model,
  };
  // Claude Code fills in the variable, so the token is in no file.
  const headers = { Authorization: 'Bearer ${VIGIL_TOKEN}' };
  return {
    env: { ...env, CLAUDE_CONFIG_DIR: folder },
    files: {
      'instructions.md': instructions,
      'mcp.json': JSON.stringify({ mcpServers: { vigil: { type: 'http', url: mcpUrl, headers } } }),
      // These outrank a repository's own settings, which could otherwise undo the variables.
      'settings.json': JSON.stringify({ env, disableAllHooks: true, attribution: { commit: '', pr: '' } }),
    },
    args: [
      ...['--print', '--output-format=stream-json', '--verbose', `--model=${model}`],
      ...[`--tools=${TOOLS}`, `--allowedTools=${TOOLS},mcp__vigil`, '--permission-mode=dontAsk'],
      ...['--setting-sources=user,project', `--settings=${folder}/settings.json`],
      ...['--strict-mcp-config', `--mcp-config=${folder}/mcp.json`],
      // With a snapshot, a resumed conversation would keep the job description that it began with.
      ...[`--append-system-prompt-file=${folder}/instructions.md`, '--system-prompt-snapshot=off'],
      ...(resumeId ? [`--resume=${resumeId}`] : []),
    ],
  };
}

const claudeCode: CodingAgent = {
  title: 'Claude Code',
  command: 'claude',
  npmPackage: '@anthropic-ai/claude-code',
  launch,
  read: readClaudeEvent,
};

export function runClaudeCode(assignment: Assignment, runtime: RuntimeOf<'claude-code'>): Promise<string> {
  return runCodingAgent(assignment, runtime, claudeCode);
}
