import { z } from 'zod';
import { requiredText, text } from '../actions/fields.ts';
import { checkWebhookAddress } from '../webhooks/address.ts';

const provider = requiredText(60).describe("The name of one of the company's model providers.");
const model = requiredText(200).describe('As the provider names it.');
const command = requiredText(1_000);
const args = z.array(text(100_000)).max(100).default([]);
const network = z
  .boolean()
  .optional()
  .describe('Lets it reach the network, and not only Vigil. A person grants it.');

/** A program that may call a model through the gateway, with its run's token as the key. */
const program = { command, args, network, provider: provider.optional(), model: model.optional() };

const codingAgent = {
  provider,
  model,
  command: command.optional().describe('Where the program is, when it is not on the PATH.'),
  network,
};

export const runtimeSchema = z
  .discriminatedUnion('kind', [
    z.strictObject({ kind: z.literal('builtin') }),
    z.strictObject({
      kind: z.literal('model'),
      provider,
      model,
      stepsMax: z.int().min(1).max(200).optional().describe('Model calls in one run.'),
    }),
    z.strictObject({ kind: z.literal('claude-code'), ...codingAgent }),
    z.strictObject({ kind: z.literal('codex'), ...codingAgent }),
    z.strictObject({ kind: z.literal('acp'), ...program }),
    z
      .strictObject({
        kind: z.literal('http'),
        url: z.url({ protocol: /^https?$/, error: 'must be an http or https address' }).max(2_000),
        ownNetwork: z
          .boolean()
          .optional()
          .describe('Lets the address be private, or plain http. The operator grants it.'),
        provider: provider.optional(),
        model: model.optional(),
      })
      .superRefine(checkWebhookAddress),
    z.strictObject({ kind: z.literal('process'), ...program }),
  ])
  .meta({ id: 'Runtime' });

export type Runtime = z.output<typeof runtimeSchema>;
export type RuntimeOf<Kind extends Runtime['kind']> = Extract<Runtime, { kind: Kind }>;
export type LocalRuntime = RuntimeOf<'process' | 'acp' | 'claude-code' | 'codex'>;

/** Whether it starts a program on the worker's machine. */
export function isLocal(runtime: Runtime): runtime is LocalRuntime {
  return runtime.kind !== 'builtin' && runtime.kind !== 'model' && runtime.kind !== 'http';
}

/** Whether a run may be paid for. Its timers are then skipped when nothing is new, and its failures are retried. */
export function canCost(runtime: Runtime): boolean {
  return runtime.kind === 'process' ? runtime.provider !== undefined : runtime.kind !== 'builtin';
}
