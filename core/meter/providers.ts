import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { id, time } from '../actions/fields.ts';
import type { InCompany } from '../actions/lookup.ts';

export const providerKind = z.enum(['anthropic', 'openai', 'openai-compatible']);

export const providerSchema = z
  .object({
    id,
    name: z.string(),
    kind: providerKind,
    url: z.string().describe('What comes before `/messages`, `/chat/completions` or `/responses`.'),
    ownNetwork: z.boolean().describe('The operator has allowed it a private address.'),
    hasKey: z.boolean(),
    createdAt: time,
  })
  .meta({ id: 'Provider' });

export type Provider = z.output<typeof providerSchema>;

export const keyNameOf = (provider: string): string => `key of the provider ${provider}`;

export function findProvider({ db, companyId }: InCompany, name: string): Promise<Provider | undefined> {
  return db
    .selectFrom('providers')
    .selectAll()
    .where((row) => row.and({ companyId, name }))
    .executeTakeFirst();
}

export async function readProvider(inCompany: InCompany, name: string): Promise<Provider> {
  const provider = await findProvider(inCompany, name);
  if (provider) return provider;
  throw new Refusal(
    'not_found',
    `The company has no model provider "${name}". An owner adds one in Settings.`,
  );
}
