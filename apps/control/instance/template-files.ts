import { readdir, readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { Refusal } from '#base/errors.ts';
import { packageRoot } from '#base/package-root.ts';

const TEMPLATE_BYTES_MAX = 1_000_000;
const NESTING_MAX = 20;
const bundledFolder = path.join(packageRoot, 'templates');

type TemplateDocument = Record<string, unknown>;

export interface MarketChoice {
  /** Follow the venues' live prices. */
  readonly paper?: boolean;
  /** Absolute paths. */
  readonly replay?: readonly string[];
  /** How to read the replay's tables. */
  readonly map?: Readonly<Record<string, string>>;
  readonly speed?: number;
}

const isObject = (value: unknown): value is TemplateDocument =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

async function locate(source: string): Promise<string> {
  const bundled = (await readdir(bundledFolder)).map((name) => path.basename(name, '.json'));
  if (bundled.includes(source)) return path.join(bundledFolder, `${source}.json`);
  for (const file of [source, path.join(source, 'template.json')]) {
    const found = await stat(file).catch(() => undefined);
    if (!found?.isFile()) continue;
    if (found.size > TEMPLATE_BYTES_MAX)
      throw new Refusal('too_large', `${file} is larger than a template may be: 1 MB.`);
    return file;
  }
  throw new Refusal(
    'not_found',
    `${source} is not a file, a folder with a template.json, or a bundled template (${bundled.join(', ')}).`,
  );
}

/** Windows editors save UTF-16, or UTF-8 with a byte order mark, or their own code page. */
function decode(bytes: Buffer): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return new TextDecoder('utf-16le').decode(bytes);
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return new TextDecoder('utf-16be').decode(bytes);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder('windows-1252').decode(bytes);
  }
}

/** JSON as people edit it by hand, with comments and trailing commas. */
async function parse(file: string, text: string): Promise<unknown> {
  const jsonc = await import('jsonc-parser');
  const refuse = (line: number, problem: string): never => {
    throw new Refusal('invalid_input', `${file}, line ${line + 1}: ${problem}.`);
  };
  let depth = 0;
  const onBegin = (_offset: number, _length: number, line: number): void => {
    if (++depth > NESTING_MAX) refuse(line, `it nests more than ${NESTING_MAX} levels deep`);
  };
  const onEnd = (): void => void depth--;
  const options = { allowTrailingComma: true };
  jsonc.visit(
    text,
    {
      onObjectBegin: onBegin,
      onArrayBegin: onBegin,
      onObjectEnd: onEnd,
      onArrayEnd: onEnd,
      onError(code, _offset, _length, line) {
        const words = jsonc.printParseErrorCode(code).replaceAll(/\B(?=[A-Z])/g, ' ');
        refuse(line, `it is not valid JSON (${words.toLowerCase()})`);
      },
    },
    options,
  );
  return jsonc.parse(text, undefined, options);
}

/** Reads a template's file. The server checks what is in it. */
export async function loadTemplate(source: string): Promise<TemplateDocument> {
  const file = await locate(source);
  const template = await parse(file, decode(await readFile(file)));
  if (isObject(template)) return template;
  throw new Refusal('invalid_input', `${file} is not a template: it must hold one JSON object.`);
}

export function withMarkets(
  template: TemplateDocument,
  { paper, replay, map, speed }: MarketChoice,
): TemplateDocument {
  const chosen = {
    ...(paper && { mode: 'paper' }),
    ...(replay && { mode: 'replay', recordings: replay }),
    ...(map && { map }),
    ...(speed && { speed }),
  };
  if (Object.keys(chosen).length === 0) return template;
  if (!isObject(template.desk))
    throw new Refusal(
      'invalid_input',
      'This template has no desk, so --paper, --replay, --map and --speed do not apply.',
    );
  return { ...template, desk: { ...template.desk, ...chosen } };
}

export const FUND_TEMPLATE = 'prediction-market-fund';
