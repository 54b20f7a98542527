import { existsSync } from 'node:fs';
import path from 'node:path';
import type { RuntimeOf } from '#core/agents/runtime.ts';
import { readCodexEvent } from './coding-agents/codex-events.ts';
import { RETRIES_MAX, type CodingAgent, type Launch, type Setting } from './coding-agents/coding-agent.ts';
import { runCodingAgent } from './coding-agents/run.ts';
import type { Assignment } from './runtime.ts';

const FEATURES_OFF = [
  // These call home.
  ...['plugins', 'remote_plugin', 'apps', 'tool_suggest', 'daemon_auto_start', 'daemon_updates'],
  'api_key_model_discovery',
  // The meter cannot price these, or read such a request.
  ...['fast_mode', 'image_generation', 'enable_request_compression'],
  // Delegating and trying again are Vigil's business.
  ...['multi_agent', 'goals', 'hooks', 'unbounded_connection_retries'],
  // It would write the environment, and so the token, to a file.
  'shell_snapshot',
];

/** JSON's strings are TOML's, but for one control character and half a surrogate pair. */
const tomlValue = (value: string | number | boolean): string =>
  JSON.stringify(typeof value === 'string' ? value.toWellFormed() : value).replaceAll('\x7f', '\\u007f');

function configOf({ model, instructions, gateway, mcpUrl }: Setting): string {
  const config = {
    model,
    developer_instructions: instructions,
    model_provider: 'vigil',
    'model_providers.vigil.name': 'Vigil',
    'model_providers.vigil.base_url': gateway.openai,
    'model_providers.vigil.env_key': 'VIGIL_TOKEN',
    'model_providers.vigil.wire_api': 'responses',
    // Each try of a stream would have all the tries of a request.
    'model_providers.vigil.request_max_retries': 0,
    'model_providers.vigil.stream_max_retries': RETRIES_MAX,
    'mcp_servers.vigil.url': mcpUrl,
    'mcp_servers.vigil.bearer_token_env_var': 'VIGIL_TOKEN',
    'mcp_servers.vigil.required': true,
    'mcp_servers.vigil.default_tools_approval_mode': 'approve',
    approval_policy: 'never',
    // Vigil's sandbox is around it, and its own cannot start inside that.
    sandbox_mode: 'danger-full-access',
    web_search: 'disabled',
    check_for_update_on_startup: false,
    'analytics.enabled': false,
    'feedback.enabled': false,
    'otel.metrics_exporter': 'none',
    'agents.enabled': false,
    'skills.bundled.enabled': false,
    ...Object.fromEntries(FEATURES_OFF.map((feature) => [`features.${feature}`, false])),
  };
  return Object.entries(config)
    .map(([key, value]) => `${key} = ${tomlValue(value)}\n`)
    .join('');
}

function launch(setting: Setting): Launch {
  const { folder, resumeId } = setting;
  return {
    env: { CODEX_HOME: folder },
    files: { 'config.toml': configOf(setting) },
    args: ['exec', '--json', '--skip-git-repo-check', ...(resumeId ? ['resume', resumeId] : []), '-'],
  };
}

/** Installed without npm, it finds its helpers in the package around its `bin`. */
function foldersOf(program: string): string[] {
  const folder = path.resolve(program, '../..');
  return existsSync(path.join(folder, 'codex-package.json')) ? [folder] : [];
}

const codex: CodingAgent = {
  title: 'Codex',
  command: 'codex',
  npmPackage: '@openai/codex',
  launch,
  read: readCodexEvent,
  keepsFirstInstructions: true,
  foldersOf,
};

export function runCodex(assignment: Assignment, runtime: RuntimeOf<'codex'>): Promise<string> {
  return runCodingAgent(assignment, runtime, codex);
}
