import { z } from 'zod';
import { isDatabaseOutage } from '#base/database/database.ts';
import { Refusal, type RefusalCode } from '#base/errors.ts';
import type { Core } from '../core.ts';
import type { Access, AnyAction } from './action.ts';
import type { Caller } from './actor.ts';
import { authorize } from './authorize.ts';
import { hashOfInput } from './idempotency.ts';
import { perform } from './perform.ts';
import { can } from './permissions.ts';
import { recordToolUse, withoutTokens } from './tools-audit.ts';
import { isOffered } from './tools-offer.ts';
import { toolSchemaOf, type ToolSchema } from './tools-schema.ts';
import { validate } from './validate.ts';

/** A list's page when the model names no `limit`. Every item is paid for in each later call. */
const PAGE_SIZE = 20;

export interface Tool {
  readonly name: string;
  readonly description: string;
  readonly inputSchema: ToolSchema;
  readonly readOnly: boolean;
}

export interface ToolCaller {
  readonly caller: Caller;
  readonly companyId: string;
}

export type ToolResult =
  | { readonly ok: true; readonly output: unknown }
  | { readonly ok: false; readonly error: { readonly code: RefusalCode; readonly message: string } };

export const toolNameOf = (actionName: string): string => actionName.replaceAll('.', '_');

const described = { agent: new WeakMap<AnyAction, Tool>(), person: new WeakMap<AnyAction, Tool>() };

function toolOf(action: AnyAction, { kind }: Caller): Tool {
  const tool = described[kind].get(action) ?? {
    name: toolNameOf(action.name),
    description: action.summary,
    inputSchema: toolSchemaOf(action.input, kind === 'agent' ? ['clientId'] : []),
    readOnly: action.kind === 'query',
  };
  described[kind].set(action, tool);
  return tool;
}

/** In a fixed order, so that a provider can cache them. To an outsider, the company does not exist. */
export async function toolsFor(core: Core, { caller, companyId }: ToolCaller): Promise<Tool[]> {
  const offered = [...core.registry.actions.values()].filter((action) => isOffered(core, caller, action));
  const held = new Set<Access>();
  for (const access of new Set(offered.map((action) => action.access))) {
    try {
      await authorize(core, caller, access, companyId);
      held.add(access);
    } catch (error) {
      if (!(error instanceof Refusal && error.code === 'forbidden')) throw error;
    }
  }
  return offered.filter(({ access }) => held.has(access)).map((action) => toolOf(action, caller));
}

const anyFields = z.record(z.string(), z.unknown(), 'must be a JSON object');

function inputFor({ input: { shape } }: AnyAction, caller: Caller, given: unknown): object {
  const schemas = new Map<string, z.ZodType>(Object.entries(shape));
  // A model that has been talked into publishing its token must not lend its run to whoever reads that.
  const sent = JSON.parse(withoutTokens(JSON.stringify(validate(anyFields, given ?? {})))) as object;
  // Models often send null for a field that they mean to leave out.
  const fields = Object.entries(sent).filter(
    ([key, value]) => value !== null || schemas.get(key)?.safeParse(null).success !== false,
  );
  const input = { ...('cursor' in shape && { limit: PAGE_SIZE }), ...Object.fromEntries(fields) };
  // So a model that repeats itself within a run, such as after a timeout, makes nothing twice.
  return caller.kind === 'agent' && 'clientId' in shape
    ? { clientId: `${caller.runId}:${hashOfInput(input)}`, ...input }
    : input;
}

async function useAction(core: Core, by: ToolCaller, action: AnyAction, given: unknown): Promise<unknown> {
  const { caller, companyId } = by;
  if (!isOffered(core, caller, action)) {
    await authorize(core, caller, action.access, companyId);
    throw new Refusal(
      'forbidden',
      caller.kind === 'agent'
        ? `${toolNameOf(action.name)} is not one of your tools.`
        : 'A person must do this themselves, in the desk.',
    );
  }
  const input = inputFor(action, caller, given);
  return z.encode(action.output, await perform(core, action, { caller, companyId, input }));
}

/**
 * Performs one of the caller's tools, and gives wire JSON or the refusal. It throws only for a fault of ours, or
 * for an outsider. Every call of an agent's is audited, and every call of a person's but a read.
 */
export async function callTool(
  core: Core,
  by: ToolCaller,
  name: string,
  input: unknown,
): Promise<ToolResult> {
  const caller =
    by.caller.kind === 'person'
      ? { ...by.caller, name: `${by.caller.name} (assistant)`, assistant: true }
      : by.caller;
  const companyId = by.companyId.toLowerCase();
  await authorize(core, caller, can.read, companyId);
  const action = core.registry.actions.values().find((each) => toolNameOf(each.name) === name);
  const record = async (error?: { code: RefusalCode | 'internal'; message: string }): Promise<void> => {
    if (caller.kind === 'person' && action?.kind === 'query') return;
    await recordToolUse(core, caller, companyId, { name, input, error });
  };

  let output: unknown;
  try {
    if (!action) throw new Refusal('not_found', `There is no tool ${JSON.stringify(name.slice(0, 80))}.`);
    output = await useAction(core, { caller, companyId }, action, input);
  } catch (thrown) {
    const error = thrown instanceof Refusal ? { code: thrown.code, message: thrown.message } : undefined;
    if (!isDatabaseOutage(thrown)) await record(error ?? { code: 'internal', message: 'Vigil failed.' });
    if (!error) throw thrown;
    return { ok: false, error };
  }
  await record().catch((error: unknown) => {
    // A change has its own entry by now, and a model that was told it failed would make it again.
    if (action.kind === 'query') throw error;
    core.log.warn({ err: error, tool: name }, 'a tool call was not audited');
  });
  return { ok: true, output };
}
