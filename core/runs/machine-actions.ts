import { z } from 'zod';
import { defineQuery } from '../actions/action.ts';
import { barToUnconfined, lackOfConfinement } from '../workspaces/unconfined.ts';

export const getMachine = defineQuery({
  name: 'machine.get',
  summary: "The server's public address, and whether its machine can confine an agent's command",
  route: 'GET /machine',
  access: 'person',
  input: z.strictObject({}),
  output: z
    .object({
      publicUrl: z.string().nullable().describe('By which other machines reach it.'),
      confinement: z.object({
        available: z.boolean().describe("When false, an agent's program can reach all that Vigil can."),
        reason: z.string().nullable().describe('Why it is not available.'),
      }),
      localCodeBar: z
        .enum(['live-key', 'provider-key'])
        .nullable()
        .describe(
          "Why agents' programs are refused on a machine that cannot confine: a company has a key to real money, or has a model key and has not allowed them.",
        ),
    })
    .meta({ id: 'Machine' }),
  async handler({ core }) {
    const reason = (await lackOfConfinement()) ?? null;
    return {
      publicUrl: core.publicUrl ?? null,
      confinement: { available: reason === null, reason },
      localCodeBar: reason === null ? null : await barToUnconfined(core),
    };
  },
});
