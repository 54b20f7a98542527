import { z } from 'zod';
import { defineQuery } from '../actions/action.ts';

export const getMachine = defineQuery({
  name: 'machine.get',
  summary: "Whether the server's machine can confine an agent's command",
  route: 'GET /machine',
  access: 'person',
  input: z.strictObject({}),
  output: z
    .object({
      confinement: z.object({
        available: z.boolean().describe('When false, a `process` agent can reach all that Vigil can.'),
        reason: z.string().nullable().describe('Why it is not available.'),
      }),
    })
    .meta({ id: 'Machine' }),
  async handler() {
    const { confinementStatus } = await import('#base/confinement/index.ts');
    return { confinement: { reason: null, ...(await confinementStatus()) } };
  },
});
