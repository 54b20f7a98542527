import type { Command } from 'commander';
import { Refusal } from '#base/errors.ts';
import { chooseCompany, companyOption } from '../choose-company.ts';
import { requireServer } from '../client.ts';
import { dataDirOption, jsonOption, printJson } from '../options.ts';

export interface Company {
  readonly request: <Reply>(method: string, path: string, body?: unknown) => Promise<Reply>;
  readonly list: <Item>(path: string) => Promise<Item[]>;
  /** Prints the document with `--json`, and otherwise calls `inWords`. */
  readonly show: (document: unknown, inWords: () => void) => void;
}

/** Gives a command the options by which it finds its company. `work` also gets its own options and arguments. */
export function inCompany<Options>(
  command: Command,
  work: (company: Company, options: Options, ...args: string[]) => Promise<void>,
): void {
  command
    .addOption(companyOption())
    .addOption(dataDirOption())
    .addOption(jsonOption())
    .action(async () => {
      const options = command.opts<Options & { dataDir: string; company?: string; json?: boolean }>();
      const server = await requireServer(options.dataDir);
      const prefix = await chooseCompany(server, options.company);
      const company: Company = {
        request: (method, path, body) => server.request(method, prefix + path, body),
        list: (path) => server.list(prefix + path),
        show: (document, inWords) => (options.json ? printJson(document) : inWords()),
      };
      await work(company, options, ...command.args);
    });
}

/** Ids begin with their time, so it is their ends that differ. */
export const shortId = (id: string): string => id.slice(-8);

/** The one item with this id, short id or name. */
export function pick<Item extends { id: string; name?: string }>(
  items: readonly Item[],
  given: string,
  kind: string,
): Item {
  const wanted = given.toLowerCase();
  const found = items.filter(({ id, name }) => [id, shortId(id), name?.toLowerCase()].includes(wanted));
  if (found.length === 1) return found[0]!;
  throw found.length === 0
    ? new Refusal('not_found', `There is no ${kind} ${JSON.stringify(given)}.`)
    : new Refusal(
        'invalid_input',
        `${JSON.stringify(given)} could be any of ${found.map(({ id }) => id).join(', ')}.`,
      );
}
