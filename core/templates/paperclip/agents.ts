import { z } from 'zod';
import { kindOfHost } from '#base/guarded-fetch/addresses.ts';
import { dollarsOf, type Package, type Page } from './package.ts';

const some = z.string().optional();
const anything = z.unknown().optional();
/** Each brings permissions on a trading desk, which a role of the same name elsewhere never asked for. */
const DESK_ROLES = new Set(['research', 'quant', 'trader', 'risk']);
const defaults = {
  claude_local: { kind: 'claude-code', provider: 'anthropic', model: 'claude-sonnet-4-5' },
  codex_local: { kind: 'codex', provider: 'openai', model: 'gpt-5' },
  other: { kind: 'model', provider: 'anthropic', model: 'claude-sonnet-4-5' },
};

export interface ConvertedAgent extends Record<string, unknown> {
  readonly key: string;
  jobDescription: string;
  readonly heartbeats: object[];
  readonly skills: string[];
  reportsTo: string | undefined;
}

function runtimeOf(
  source: Package,
  place: string,
  given: unknown,
): { runtime: object; timeoutSeconds: number | undefined } {
  const { type = 'none', config } = source.fields(`${place}.adapter`, given, {
    type: some,
    config: anything,
  });
  const read = <Shape extends z.ZodRawShape>(shape: Shape): z.output<z.ZodObject<Shape>> =>
    source.fields(`${place}.adapter.config`, config, shape, ['timeoutSec']);
  const { timeoutSec } = z.object({ timeoutSec: z.number().optional() }).catch({}).parse(config);
  const timeoutSeconds = timeoutSec ? Math.min(86_400, Math.ceil(timeoutSec)) : undefined;
  if (type === 'process') {
    source.warnings.push(
      `${place}: its program is not in the package, and must call Vigil's API, which is not Paperclip's.`,
    );
    return {
      runtime: { kind: 'process', ...read({ command: z.string(), args: z.array(z.string()).optional() }) },
      timeoutSeconds,
    };
  }
  if (type === 'http') {
    const { url } = read({ url: z.string() });
    source.warnings.push(`${place}: its receiver gets Vigil's signed webhook, which is not Paperclip's.`);
    const address = URL.parse(url);
    const ownNetwork =
      address !== null && (address.protocol === 'http:' || kindOfHost(address) === 'private');
    return { runtime: { kind: 'http', url, ...(ownNetwork && { ownNetwork }) }, timeoutSeconds };
  }
  if (type === 'claude_local' || type === 'codex_local') {
    const { model } = read({ model: some });
    return { runtime: { ...defaults[type], ...(model && { model }) }, timeoutSeconds };
  }
  source.warnings.push(
    `${place}: Vigil has no counterpart for the adapter "${type.slice(0, 80)}", so it is put on a model.`,
  );
  return { runtime: defaults.other, timeoutSeconds };
}

function heartbeatsOf(source: Package, place: string, given: unknown): object[] {
  const { heartbeat } = source.fields(`${place}.runtime`, given, { heartbeat: anything });
  const shape = { enabled: z.boolean().optional(), intervalSec: z.number().optional() };
  const { enabled, intervalSec } = source.fields(`${place}.runtime.heartbeat`, heartbeat, shape);
  return enabled !== false && intervalSec
    ? [{ name: 'Heartbeat', everySeconds: Math.ceil(intervalSec) }]
    : [];
}

export function convertAgent(
  source: Package,
  { path, slug, head, body }: Page,
  sidecar: unknown,
): ConvertedAgent {
  const shape = { name: some, title: some, reportsTo: some, skills: z.array(z.string()).default([]) };
  const {
    name = slug,
    title,
    reportsTo,
    skills,
  } = source.fields(path, head, shape, ['slug', 'schema', 'kind']);
  const place = `.paperclip.yaml, agents.${slug}`;
  const own = source.fields(place, sidecar, {
    role: z.string().default('general'),
    capabilities: some,
    adapter: anything,
    runtime: anything,
    budgetMonthlyCents: z.number().optional(),
  });
  return {
    ...{ key: slug, name, title, reportsTo, skills },
    role: DESK_ROLES.has(own.role) ? `${own.role} (Paperclip)` : own.role,
    jobDescription: [body, own.capabilities !== title && own.capabilities].filter(Boolean).join('\n\n'),
    monthlyBudget: dollarsOf(own.budgetMonthlyCents),
    heartbeats: heartbeatsOf(source, place, own.runtime),
    ...runtimeOf(source, place, own.adapter),
  };
}
