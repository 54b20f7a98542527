import path from 'node:path';
import { openDataDir } from '#base/data-dir/data-dir.ts';
import { saveSettings } from '#base/data-dir/saved-settings.ts';
import { Refusal } from '#base/errors.ts';
import { readSettings } from '#base/settings.ts';
import type { PersonActor } from '#core/actions/actor.ts';
import { perform } from '#core/actions/perform.ts';
import type { Core } from '#core/core.ts';
import { ensureOperator } from '#core/people/people.ts';
import { inputsOf } from '#core/templates/inputs.ts';
import { bundledNames, loadTemplate } from '#core/templates/sources.ts';
import { openCore } from '../instance/open-core.ts';
import { openStorage } from '../instance/storage.ts';
import { dataDirFlag } from './options.ts';
import { Questions } from './questions.ts';

export interface OnboardOptions {
  readonly dataDir: string;
  readonly yes?: boolean;
  readonly name?: string;
  readonly email?: string;
  readonly template: string;
  readonly input?: Record<string, string>;
  readonly provider?: string;
}

interface Step {
  readonly core: Core;
  readonly caller: PersonActor;
  readonly questions: Questions;
  readonly options: OnboardOptions;
}

async function call<Reply>(
  { core, caller }: Step,
  action: string,
  input: object,
  companyId?: string,
): Promise<Reply> {
  return (await perform(core, core.registry.actions.get(action)!, { caller, companyId, input })) as Reply;
}

async function chooseDatabase(
  stack: AsyncDisposableStack,
  questions: Questions,
  dataDir: string,
): Promise<Core> {
  const question = 'Postgres URL, or nothing for the embedded database';
  const DATABASE_URL = await questions.ask(question, process.env.DATABASE_URL, { secret: true });
  const settings = readSettings({ ...process.env, DATABASE_URL });
  await using attempt = new AsyncDisposableStack();
  const core = await openCore(attempt, settings, await openStorage(attempt, settings, dataDir));
  if (settings.databaseUrl) saveSettings(dataDir, { DATABASE_URL: settings.databaseUrl });
  stack.use(attempt.move());
  return core;
}

async function nameOwner(step: Step): Promise<string> {
  const { questions, options } = step;
  const before = await call<{ name: string; email: string }>(step, 'people.me', {});
  const name = await questions.ask("The owner's name", options.name ?? before.name);
  const email = await questions.ask("The owner's email address", options.email ?? before.email);
  await call(step, 'people.updateMe', { name, email });
  return name;
}

/** A second run adds no second company. */
async function openCompany(step: Step): Promise<{ companyId: string; warnings: string[] }> {
  const { questions, options } = step;
  const [existing] = (await call<{ items: { id: string; name: string }[] }>(step, 'companies.list', {}))
    .items;
  if (existing)
    return {
      companyId: existing.id,
      warnings: [`"${existing.name}" exists, so nothing was imported. For another company: vigil import`],
    };

  const source = await questions.ask(
    `First company (${(await bundledNames()).join(', ')}, or a file or git URL)`,
    options.template,
  );
  const { template, warnings } = await loadTemplate(source);
  const inputs = { ...options.input };
  for (const { name, label, default: usual = '' } of inputsOf(template)) {
    const answer = await questions.ask(label, inputs[name] ?? String(usual));
    if (answer !== '') inputs[name] = answer;
  }
  const imported = await call<{ companyId: string; warnings: string[] }>(step, 'companies.import', {
    template,
    inputs,
  });
  return { companyId: imported.companyId, warnings: [...warnings, ...imported.warnings] };
}

async function addModelKey(step: Step, companyId: string): Promise<string> {
  const { questions, options } = step;
  const given = process.env.VIGIL_MODEL_KEY?.trim() ?? '';
  const guess = given === '' ? 'none' : given.startsWith('sk-ant-') ? 'anthropic' : undefined;
  const kind = await questions.ask('Model provider (anthropic, openai or none)', options.provider ?? guess);
  if (kind === 'none')
    return 'There is no model key. Built-in agents need none, and Settings takes one later.';
  if (kind !== 'anthropic' && kind !== 'openai')
    throw new Refusal('invalid_input', '--provider must be anthropic, openai or none.');
  const key = await questions.ask('Its API key', given, { secret: true });
  if (key === '')
    throw new Refusal(
      'invalid_input',
      'The model key is missing. With --yes it is read from VIGIL_MODEL_KEY.',
    );
  await call(step, 'providers.set', { name: kind, kind, key }, companyId);
  return `The ${kind} key is stored, encrypted. An agent uses it once its runtime is set to a model.`;
}

export async function onboard(
  options: OnboardOptions,
): Promise<{ companyId: string; notes: string[]; warnings: string[] }> {
  await using stack = new AsyncDisposableStack();
  const dataDir = stack.adopt(await openDataDir(options.dataDir), (held) => held.release()).path;
  const questions = stack.use(new Questions(options.yes === true));
  const core = await questions.untilAccepted(() => chooseDatabase(stack, questions, dataDir));
  const first = { core, caller: await ensureOperator(core), questions, options };
  const step = {
    ...first,
    caller: { ...first.caller, name: await questions.untilAccepted(() => nameOwner(first)) },
  };
  const company = await questions.untilAccepted(() => openCompany(step));
  const notes = [
    await questions.untilAccepted(() => addModelKey(step, company.companyId)),
    `Keep a copy of ${readSettings().secretKey ? 'VIGIL_SECRET_KEY' : path.join(dataDir, 'secret-key')} off this machine: a backup does not hold it.`,
    `Now run: vigil start${dataDirFlag(dataDir)}`,
  ];
  return { ...company, notes };
}
