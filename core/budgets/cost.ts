import { z } from 'zod';
import { cash, id, time } from '../actions/fields.ts';

const usageSchema = z
  .object({
    input: z.int().describe('Neither read from a cache nor written to one.'),
    cacheRead: z.int(),
    cacheWrite: z.int(),
    cacheWriteHour: z.int().describe('Written to a cache that lasts an hour.'),
    output: z.int().describe('Reasoning included.'),
  })
  .meta({ id: 'Usage' });

/** Each token of a call is counted in exactly one of these. */
export type Usage = z.output<typeof usageSchema>;

export const noUsage: Usage = { input: 0, cacheRead: 0, cacheWrite: 0, cacheWriteHour: 0, output: 0 };

export const tokensIn = (usage: Usage): number => Object.values(usage).reduce((sum, count) => sum + count, 0);

export const costSchema = z
  .object({
    id,
    agentId: id,
    sponsorId: id.nullable().describe('The agent whose budget it also counts against.'),
    runId: id.nullable(),
    amount: cash,
    tokens: z.int(),
    usage: usageSchema.nullable(),
    provider: z.string().nullable(),
    model: z.string().nullable(),
    estimated: z.boolean().describe('The true cost is unknown, so the most that it could be was booked.'),
    description: z.string(),
    createdAt: time,
  })
  .meta({ id: 'Cost' });

export type Cost = z.output<typeof costSchema>;
