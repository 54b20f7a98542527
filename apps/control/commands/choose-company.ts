import { Option } from 'commander';
import { Refusal } from '#base/errors.ts';
import type { Client } from './client.ts';

export function companyOption(): Option {
  return new Option('--company <id or name>', 'which company; needed when there are several');
}

/** The path of the company that was named, or of the only one. */
export async function chooseCompany(server: Client, given: string | undefined): Promise<string> {
  const { items } = await server.request<{ items: { id: string; name: string }[] }>(
    'GET',
    '/companies?limit=500',
  );
  const [company, other] = items.filter(
    ({ id, name }) => given === undefined || id === given.toLowerCase() || name === given,
  );
  if (company && !other) return `/companies/${company.id}`;
  const choices = items.map(({ id, name }) => `${id} (${name})`).join(', ');
  throw new Refusal(
    'invalid_input',
    items.length === 0 ? 'There is no company yet.' : `Choose one with --company: ${choices}.`,
  );
}
