import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { problemWithUrl } from '#base/guarded-fetch/index.ts';
import { newId } from '#base/ids.ts';
import { defineCommand, defineHandoff, defineQuery } from '../actions/action.ts';
import type { PersonActor } from '../actions/actor.ts';
import { makeChange, type Change } from '../actions/change.ts';
import { pageOf, paging, readPage } from '../actions/paging.ts';
import { can } from '../actions/permissions.ts';
import { invalidField } from '../actions/validate.ts';
import { lockCompany } from '../companies/company.ts';
import { putSecret, removeSecret } from '../secrets/secrets.ts';
import { findProvider, keyNameOf, providerKind, providerSchema, readProvider } from './providers.ts';
import type { Provider } from './providers.ts';

const PROVIDERS_MAX = 50;

const usualUrls: Partial<Record<Provider['kind'], string>> = {
  anthropic: 'https://api.anthropic.com/v1',
  openai: 'https://api.openai.com/v1',
};

export const providerName = z
  .string()
  .regex(/^[a-z0-9][a-z0-9_-]{0,59}$/, 'must be 1 to 60 small letters, digits, - or _, such as "anthropic"');

export const providerSettings = z.strictObject({
  name: providerName,
  kind: providerKind,
  url: z
    .url({ protocol: /^https?$/, error: 'must be an http or https address' })
    .max(2_000)
    .optional()
    .describe("Such as `http://localhost:11434/v1`. Left out, it is Anthropic's or OpenAI's own."),
  key: z
    .string()
    .trim()
    .regex(/^[!-~]{8,2000}$/, 'must be 8 to 2000 letters, digits or signs, with no space')
    .nullish()
    .describe('Left out, the stored one is kept. Null for an `openai-compatible` server that takes none.'),
  ownNetwork: z
    .boolean()
    .default(false)
    .describe("Allows a private address. Only the instance's operator may."),
});
type Settings = z.output<typeof providerSettings>;

function checkedUrl({ kind, url: given = usualUrls[kind], ownNetwork }: Settings): string {
  if (given === undefined) throw invalidField('url', 'is required for an openai-compatible provider');
  const url = new URL(given);
  const problem = problemWithUrl(url, ownNetwork);
  if (problem !== undefined) {
    const canBeAllowed = problemWithUrl(url, true) === undefined;
    throw invalidField(
      'url',
      problem + (canBeAllowed ? ', which the operator may allow with ownNetwork' : ''),
    );
  }
  if (url.search || url.hash)
    throw invalidField('url', 'must have no ? or #, since everyone here can read it');
  if (url.protocol === 'http:' && !ownNetwork)
    throw invalidField('url', 'must be https outside your own network');
  return url.origin + (url.pathname.replace(/\/+$/, '') || '/v1');
}

async function checkRoom({ db, companyId }: Change): Promise<void> {
  const all = await db.selectFrom('providers').select('id').where('companyId', '=', companyId).execute();
  if (all.length >= PROVIDERS_MAX)
    throw new Refusal('conflict', `A company may have ${PROVIDERS_MAX} providers.`);
}

export async function putProvider(change: Change<PersonActor>, settings: Settings): Promise<Provider> {
  const { name, kind, key, ownNetwork } = settings;
  const url = checkedUrl(settings);
  await lockCompany(change);
  const stored = await findProvider(change, name);
  if (!stored) await checkRoom(change);
  const moves = url !== stored?.url || ownNetwork !== stored.ownNetwork;
  if (moves && ownNetwork && !change.actor.operator)
    throw new Refusal('forbidden', "ownNetwork: only the instance's operator may allow a private address");
  // Otherwise an owner could read a key by sending it to an address of their own.
  if (moves && stored?.hasKey && key === undefined)
    throw invalidField('key', 'must be given again, because the address changes');
  const hasKey = key === undefined ? (stored?.hasKey ?? false) : key !== null;
  if (!hasKey && kind !== 'openai-compatible') throw invalidField('key', 'is required');

  if (key === null) await removeSecret(change, keyNameOf(name));
  else if (key !== undefined) await putSecret(change, keyNameOf(name), { label: url, value: key });
  const fields = { kind, url, ownNetwork, hasKey };
  const provider = await change.db
    .insertInto('providers')
    .values({ ...fields, id: newId(), companyId: change.companyId, name })
    .onConflict((conflict) => conflict.columns(['companyId', 'name']).doUpdateSet(fields))
    .returningAll()
    .executeTakeFirstOrThrow();
  change.record('providers.set', {
    subject: `provider:${provider.id}`,
    data: { name, kind, url, ownNetwork, newKey: Boolean(key) },
  });
  return provider;
}

export const providerActions = [
  defineQuery({
    name: 'providers.list',
    summary: "List the company's model providers",
    route: 'GET /providers',
    access: can.read,
    input: z.strictObject(paging),
    output: pageOf(providerSchema),
    handler: ({ db, companyId }, page) =>
      readPage(db.selectFrom('providers').selectAll().where('companyId', '=', companyId), page),
  }),
  // Not a command, whose input would be audited.
  defineHandoff({
    name: 'providers.set',
    summary: 'Add or change a model provider. Its key is encrypted, and can never be read back',
    route: 'PUT /providers/:name',
    access: can.manage,
    input: providerSettings,
    output: providerSchema,
    handler: ({ core, companyId, actor }, settings) =>
      makeChange(core, companyId, actor, (change) => putProvider(change, settings)),
  }),
  defineCommand({
    name: 'providers.remove',
    summary: 'Erase a provider with its key and prices. Calls of the agents that use it are then refused',
    route: 'DELETE /providers/:name',
    access: can.manage,
    subject: 'provider',
    input: z.strictObject({ name: providerName }),
    output: providerSchema,
    async handler(change, { name }) {
      await lockCompany(change);
      const provider = await readProvider(change, name);
      await change.db.deleteFrom('providers').where('id', '=', provider.id).execute();
      await removeSecret(change, keyNameOf(name));
      return provider;
    },
  }),
];
