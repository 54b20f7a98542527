import { InvalidArgumentError, Option } from 'commander';
import type { ColumnMap } from '#connectors/recordings/index.ts';

/** Gives `options.map`, for the reader of recordings, which checks the fields. */
export function mapOption(): Option {
  return new Option(
    '--map <field=column,...>',
    'how to read a CSV that is not recognised, as in time=when,market=id,venue=kalshi,prices=cents',
  ).argParser((given, earlier: ColumnMap | undefined): ColumnMap => {
    // A column's name may have a comma in it.
    const entries = given.split(/,(?=[^,=]*=)/).map((entry): [string, string] => {
      const [, field, column] = /^\s*(\w+)\s*=(.*)$/.exec(entry) ?? [];
      if (field === undefined) throw new InvalidArgumentError('Write FIELD=COLUMN, as in time=when,bid=buy.');
      return [field.toLowerCase().replace(/^poly_/, 'polymarket_'), column!.trim()];
    });
    return { ...earlier, ...Object.fromEntries(entries) };
  });
}
