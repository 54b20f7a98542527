import path from 'node:path';
import { InvalidArgumentError, Option } from 'commander';
import { defaultDataDir } from '#base/data-dir/data-dir.ts';

export function dataDirOption(): Option {
  return new Option('--data-dir <folder>', 'where the database, keys and workspaces are kept').default(
    defaultDataDir(),
    '$VIGIL_DATA_DIR or ~/.vigil',
  );
}

export function jsonOption(): Option {
  return new Option('--json', 'print one JSON document');
}

export function replayOption(): Option {
  return new Option(
    '--replay <path...>',
    'recordings, or folders of them, to trade in place of the practice markets',
  ).argParser((given, earlier: string[] | undefined) => [...(earlier ?? []), path.resolve(given)]);
}

export function speedOption(): Option {
  return new Option('--speed <times>', 'how many times faster than real time the replay runs').argParser(
    (given) => {
      if (!(Number(given) > 0 && Number.isFinite(Number(given))))
        throw new InvalidArgumentError('It must be a number above 0.');
      return Number(given);
    },
  );
}

export function printJson(document: unknown): void {
  console.log(JSON.stringify(document, undefined, 2));
}

export function paperOption(): Option {
  return new Option('--paper', "follow the venues' live prices, and fill on paper").conflicts([
    'replay',
    'speed',
  ]);
}

/** For a command that is suggested to the user. */
export const dataDirFlag = (dataDir: string): string =>
  path.resolve(dataDir) === defaultDataDir()
    ? ''
    : ` --data-dir '${dataDir.replaceAll("'", String.raw`'\''`)}'`;
