import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { defineHandoff, type Context } from '#core/actions/action.ts';
import { makeChange, type Change } from '#core/actions/change.ts';
import { requiredText } from '#core/actions/fields.ts';
import { invalidField } from '#core/actions/validate.ts';
import { wake } from '#core/wakes/wake.ts';
import { lockDesk, readDesk } from '../desks/desk.ts';
import { canOnDesk } from '../permissions.ts';
import { builtInManifest, builtInNames, editionOf, type Edition } from './edition.ts';
import { SOURCE_BYTES_MAX } from './load-file.ts';
import { strategyName } from './manifest.ts';
import { readManifest } from './plug-ins/pool.ts';
import { enrol, findEnrolled, readSource, requireRoom, withdrawCapital } from './roster.ts';
import { paramsSchema, showStrategy, strategySchema } from './view.ts';

export const additionSchema = z.strictObject({
  source: requiredText(SOURCE_BYTES_MAX).optional().describe('A strategy file, which names itself.'),
  name: strategyName
    .optional()
    .describe('In place of `source`: a built-in strategy, or a plug-in of this desk.'),
  params: paramsSchema.default({}).describe('Those left out take their defaults.'),
});

async function storedSource(context: Context, name: string): Promise<string> {
  const enrolled = await findEnrolled(context, name);
  const source = enrolled && (await readSource(context, name, enrolled.version));
  if (source) return source;
  throw invalidField('name', `must be a plug-in of this desk, or one of ${builtInNames.join(', ')}`);
}

export async function editionFor(
  context: Context,
  { name, source: given, params }: z.output<typeof additionSchema>,
): Promise<Edition> {
  if ((name === undefined) === (given === undefined))
    throw invalidField('source', 'give either it or a name');
  const builtIn = builtInManifest(name ?? '');
  if (builtIn) return editionOf(builtIn, null, params);

  // An editor's line endings and byte order mark must not make another version, which would lose its capital.
  const source =
    given?.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n') ?? (await storedSource(context, name!));
  const manifest = await readManifest(context, source);
  if (builtInNames.includes(manifest.name))
    throw new Refusal('conflict', `"${manifest.name}" is a built-in strategy. Give yours another name.`);
  return editionOf(manifest, source, params);
}

/** The caller has locked the desk. */
export async function adoptEdition(change: Change, edition: Edition, cause?: string): Promise<void> {
  const { name, version, params } = edition;
  const before = await findEnrolled(change, name);
  if (!before || before.removed) await requireRoom(change);
  else if (before.kind === 'external')
    throw new Refusal('conflict', `A model posts forecasts as "${name}". Remove it, or choose another name.`);

  await enrol(change, edition);
  change.record('strategies.add', { subject: `strategy:${name}`, data: { name, version, params }, cause });
  if (before?.version !== version) await withdrawCapital(change, name, 'It has a new version.');
  await wake(change, { role: 'quant' }, [{ reason: 'new-strategy', cause: `strategy:${name}` }]);
}

export const addStrategy = defineHandoff({
  name: 'strategies.add',
  summary:
    'Add a strategy in shadow. Other code or parameters make a new version, which starts in shadow too. ' +
    'The same again brings back one that was set aside',
  route: 'POST /strategies',
  creates: true,
  access: canOnDesk.writeStrategies,
  input: additionSchema,
  output: strategySchema,
  async handler(context, input) {
    await readDesk(context);
    const edition = await editionFor(context, input);
    return makeChange(context.core, context.companyId, context.actor, async (change) => {
      await lockDesk(change);
      await adoptEdition(change, edition);
      return showStrategy(change, edition.name);
    });
  },
});
