import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { entryPath } from '#base/entries.ts';
import { codeOf, messageOf, Refusal } from '#base/errors.ts';
import { strategyName } from './manifest.ts';

const starterFor = (name: string): string => `import { defineStrategy } from 'vigil-desk/strategy';

// Prices are in dollars for YES, sizes in contracts, and times in milliseconds.
export default defineStrategy({
  name: '${name}',
  params: {
    stretch: { default: 1.25, min: 0.5, max: 3, about: 'Above 1 favours the favourite.' },
  },
  // The input also has trades, candles, related, twin, sportsbook, signals, series, position and now.
  price({ book, params }) {
    if (book.mid === undefined) return undefined; // No opinion.

    // An idea to replace with yours: people pay too much for long shots.
    const odds = (book.mid / (1 - book.mid)) ** params.stretch;
    return {
      probability: odds / (1 + odds),
      reason: 'Long shots win less often than their price says.',
    };
  },
});
`;

/** Only for an editor's types. Vigil itself finds these packages from any folder. */
function editorSettings(): string {
  const fileOf = (specifier: string): string => fileURLToPath(import.meta.resolve(specifier));
  const paths = {
    'vigil-desk/strategy': [entryPath('strategy').replace(/\.js$/, '.d.ts')],
    technicalindicators: [path.dirname(fileOf('technicalindicators/package.json'))],
  };
  const language = { target: 'es2024', module: 'preserve', allowImportingTsExtensions: true };
  const compilerOptions = { ...language, strict: true, noEmit: true, skipLibCheck: true, paths };
  return `${JSON.stringify({ compilerOptions }, undefined, 2)}\n`;
}

function hasSettings(folder: string): boolean {
  const parent = path.dirname(folder);
  return existsSync(path.join(folder, 'tsconfig.json')) || (parent !== folder && hasSettings(parent));
}

/** Writes a strategy to start from, and a tsconfig.json unless one governs its folder. Overwrites nothing. */
export function writeStarter(nameOrFile: string): { name: string; file: string; tsconfig: string | null } {
  const file = nameOrFile.endsWith('.ts') ? nameOrFile : `${nameOrFile}.ts`;
  const name = path.basename(file, '.ts');
  const [issue] = strategyName.safeParse(name).error?.issues ?? [];
  if (issue) throw new Refusal('invalid_input', `The name ${JSON.stringify(name)} ${issue.message}.`);

  const folder = path.dirname(file);
  const tsconfig = hasSettings(path.resolve(folder)) ? null : path.join(folder, 'tsconfig.json');
  try {
    mkdirSync(folder, { recursive: true });
    writeFileSync(file, starterFor(name), { flag: 'wx' });
    if (tsconfig) writeFileSync(tsconfig, editorSettings(), { flag: 'wx' });
  } catch (error) {
    throw codeOf(error) === 'EEXIST' && existsSync(file)
      ? new Refusal('conflict', `${file} exists already. Choose another name.`)
      : new Refusal('unavailable', `Cannot write ${file}: ${messageOf(error)}`);
  }
  return { name, file, tsconfig };
}
