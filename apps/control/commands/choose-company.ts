import { Option } from 'commander';
import { Refusal } from '#base/errors.ts';
import type { Client } from './client.ts';

interface Named {
  readonly id: string;
  readonly name: string;
}

export function companyOption(meaning = 'which company; needed when there are several'): Option {
  return new Option('--company <id or name>', meaning);
}

function askWhich(companies: readonly Named[]): Refusal {
  const choices = companies.map(({ id, name }) => `${id} (${name})`).join(', ');
  return new Refusal(
    'invalid_input',
    choices === '' ? 'There is no company yet.' : `Choose one with --company: ${choices}.`,
  );
}

/** The caller's companies with that id or name, or all of them. */
export async function companiesNamed(server: Client, given: string | undefined): Promise<Named[]> {
  const all = await server.list<Named>('/companies');
  const named = all.filter(
    ({ id, name }) => given === undefined || id === given.toLowerCase() || name === given,
  );
  if (named.length === 0) throw askWhich(all);
  return named;
}

/** The path of the company that was named, or of the only one. */
export async function chooseCompany(server: Client, given: string | undefined): Promise<string> {
  const named = await companiesNamed(server, given);
  if (named.length > 1) throw askWhich(named);
  return `/companies/${named[0]!.id}`;
}
