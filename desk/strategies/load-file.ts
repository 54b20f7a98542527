import { readFileSync, realpathSync, statSync } from 'node:fs';
import { createRequire, registerHooks, stripTypeScriptTypes } from 'node:module';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { entryPath } from '#base/entries.ts';
import { codeOf, messageOf, Refusal } from '#base/errors.ts';
import { TIMED_OUT, withinTime } from '#base/time-limit.ts';
import type { Strategy } from '#strategies/strategy.ts';
import { manifestSchema } from './manifest.ts';

export const SOURCE_BYTES_MAX = 256 * 1_024;
const LOAD_MS_MAX = 10_000;

type Exports = { default?: unknown };
type Evaluate = (url: string) => Promise<Exports>;

/** The packages that a strategy can import from any folder, since Vigil has them. */
const providedUrls = new Map([
  ['vigil-desk/strategy', pathToFileURL(entryPath('strategy')).href],
  ['technicalindicators', import.meta.resolve('technicalindicators')],
]);

let hooks: unknown;
const sources = new Map<string, string>();

/** The file is a module whatever a package.json above it says, and even under node_modules. */
function provide(url: string, source: string): void {
  sources.set(url, source);
  hooks ??= registerHooks({
    resolve(specifier, context, next) {
      const known = sources.has(specifier) ? specifier : providedUrls.get(specifier);
      if (known) return { url: known, shortCircuit: true };
      try {
        return next(specifier, context);
      } catch (error) {
        if (codeOf(error) === 'ERR_MODULE_NOT_FOUND' && /^\.\.?\/(.*\/)?[^./]+$/.test(specifier))
          throw new Error(`an import needs its file's ending, as in "${specifier}.ts".`, { cause: error });
        throw error;
      }
    },
    load(wanted, context, next) {
      const text = sources.get(wanted);
      return text === undefined
        ? next(wanted, context)
        : { format: 'module', source: text, shortCircuit: true };
    },
  });
}

const importModule: Evaluate = (url) => import(url) as Promise<Exports>;

/** Requiring a module runs it synchronously, which is the only way that an endless loop in it can be stopped. */
async function evaluateWithin(msMax: number, url: string): Promise<Exports> {
  const tooSlow = new Error(`it was still running after ${msMax / 1_000} s.`);
  try {
    const exports = withinTime(msMax, () => createRequire(url)(fileURLToPath(url)) as Exports);
    if (exports !== TIMED_OUT) return exports;
  } catch (error) {
    if (codeOf(error) !== 'ERR_REQUIRE_ASYNC_MODULE') throw error;
    const { promise: late, reject } = Promise.withResolvers<never>();
    const timer = setTimeout(reject, msMax, tooSlow);
    return Promise.race([importModule(url), late]).finally(() => clearTimeout(timer));
  }
  throw tooSlow;
}

function withoutTypes(source: string, sourceUrl: string): string {
  // Node announces that this function is experimental, which is nothing that a quant can act on.
  const emitWarning = process.emitWarning.bind(process);
  process.emitWarning = () => undefined;
  try {
    return stripTypeScriptTypes(source, { mode: 'transform', sourceUrl });
  } catch (error) {
    const line = /^[^\n]*:(\d+)\n/.exec((error as Error).stack ?? '')?.[1];
    throw new Error(`${line ? `line ${line}: ` : ''}${messageOf(error)}`, { cause: error });
  } finally {
    process.emitWarning = emitWarning;
  }
}

/** Runs the source in this process. `label` names it in a refusal. */
export async function loadStrategySource(
  source: string,
  url: string,
  label: string,
  evaluate = importModule,
): Promise<Strategy> {
  const refusal = (why: string, cause?: unknown): Refusal =>
    new Refusal('invalid_input', `${label} ${why}`, { cause });
  const { default: exported } = await Promise.try(() => {
    provide(url, withoutTypes(source, url));
    return evaluate(url);
  }).catch((error: unknown) => {
    throw refusal(`cannot be loaded: ${messageOf(error)}`, error);
  });
  if (typeof (exported as Partial<Strategy> | undefined)?.price !== 'function')
    throw refusal('must have `export default defineStrategy({ name, price })`.');
  const [issue] = manifestSchema.safeParse(exported).error?.issues ?? [];
  if (issue) throw refusal(`has a mistake in ${issue.path.join('.')}: ${issue.message}`);
  return exported as Strategy;
}

export const namesFile = (fileOrName: string): boolean => /[/\\]|\.[cm]?[jt]s$/.test(fileOrName);

export function readStrategyFile(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new Refusal('not_found', `There is no strategy file at ${file}.`);
  if (stats.size > SOURCE_BYTES_MAX)
    throw new Refusal(
      'too_large',
      `${file} is over ${SOURCE_BYTES_MAX / 1_024} KB, the limit for a strategy.`,
    );
  const bytes = readFileSync(file);
  return new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8').decode(bytes);
}

/** A built-in strategy by its name, or the user's own file, which runs unconfined in this process. */
export async function loadStrategy(fileOrName: string, loadMsMax = LOAD_MS_MAX): Promise<Strategy> {
  if (!namesFile(fileOrName)) {
    const { builtInStrategies } = await import('#strategies/built-in/index.ts');
    const builtIn = builtInStrategies.get(fileOrName);
    if (builtIn) return builtIn;
    const names = [...builtInStrategies.keys()].join(', ');
    throw new Refusal(
      'not_found',
      `"${fileOrName}" is neither a .ts file nor a built-in strategy (${names}).`,
    );
  }
  const source = readStrategyFile(fileOrName);
  const strategy = await loadStrategySource(
    source,
    pathToFileURL(realpathSync(fileOrName)).href,
    fileOrName,
    (url) => evaluateWithin(loadMsMax, url),
  );
  // What it does after its first await would be out of reach of any time limit.
  if (strategy.price.constructor.name === 'AsyncFunction')
    throw new Refusal('invalid_input', `${fileOrName} has a mistake: price() cannot be async.`);
  return strategy;
}
