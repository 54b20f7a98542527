import type { Agent } from '../api/types.ts';

export type Runtime = Agent['runtime'];
export type RuntimeKind = Runtime['kind'];

export const runtimeKinds: Readonly<Record<RuntimeKind, { label: string; hint: string }>> = {
  builtin: { label: 'Built-in code', hint: 'The plain code of a registered role. It costs nothing.' },
  model: { label: 'A model', hint: "Vigil calls the model, with this agent's actions as its tools." },
  'claude-code': { label: 'Claude Code', hint: 'It must be installed on this machine.' },
  codex: { label: 'Codex', hint: 'It must be installed on this machine.' },
  acp: { label: 'An ACP agent', hint: 'A local program that speaks the Agent Client Protocol.' },
  http: { label: 'A webhook', hint: 'Each run is sent to it as a signed request.' },
  process: { label: 'A local program', hint: 'Any script. It works through the API.' },
};

/** A runtime of another kind, with the same model. */
export function blankRuntime(kind: RuntimeKind, before: Runtime): Runtime {
  const { provider = '', model = '' } = before.kind === 'builtin' ? {} : before;
  if (kind === 'builtin') return { kind };
  if (kind === 'http') return { kind, url: '' };
  if (kind === 'acp' || kind === 'process') return { kind, command: '', args: [] };
  return { kind, provider, model };
}

/** Whether its heartbeats are skipped when nothing is new. */
export function canCost(runtime: Runtime): boolean {
  return runtime.kind === 'process' ? runtime.provider !== undefined : runtime.kind !== 'builtin';
}
