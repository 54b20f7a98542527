import type { ParsedNode } from 'yaml';
import { Refusal } from './errors.ts';

const NESTING_MAX = 20;
const YAML_TOKENS_MAX = 200_000;
const YAML_ALIASES_MAX = 100;

/** Windows editors save UTF-16, or UTF-8 with a byte order mark, or their own code page. Lines end in `\n` afterwards. */
export function decodeText(bytes: Buffer): string {
  const decode = (encoding: string, fatal = false): string =>
    new TextDecoder(encoding, { fatal }).decode(bytes).replaceAll(/\r\n?/g, '\n');
  if ((bytes[0] === 0xff && bytes[1] === 0xfe) || (bytes[0] !== 0 && bytes[1] === 0))
    return decode('utf-16le');
  if ((bytes[0] === 0xfe && bytes[1] === 0xff) || (bytes[0] === 0 && bytes[1] !== 0))
    return decode('utf-16be');
  try {
    return decode('utf-8', true);
  } catch {
    return decode('windows-1252');
  }
}

const tooDeep = `it nests more than ${NESTING_MAX} levels deep`;

/** JSON as people edit it by hand, with comments and trailing commas. `name` is for errors. */
export async function parseJson(name: string, text: string): Promise<unknown> {
  const jsonc = await import('jsonc-parser');
  const refuse = (line: number, problem: string): never => {
    throw new Refusal('invalid_input', `${name}, line ${line + 1}: ${problem}.`);
  };
  const open: Set<string>[] = [];
  const onBegin = (_offset: number, _length: number, line: number): void => {
    if (open.push(new Set()) > NESTING_MAX) refuse(line, tooDeep);
  };
  const onEnd = (): void => void open.pop();
  const options = { allowTrailingComma: true };
  jsonc.visit(
    text,
    {
      onObjectBegin: onBegin,
      onArrayBegin: onBegin,
      onObjectEnd: onEnd,
      onArrayEnd: onEnd,
      onObjectProperty(key, _offset, _length, line) {
        // The second would silently replace the first.
        if (open.at(-1)!.has(key)) refuse(line, `${JSON.stringify(key.slice(0, 80))} is given twice`);
        open.at(-1)!.add(key);
      },
      onError(code, _offset, _length, line) {
        const words = jsonc.printParseErrorCode(code).replaceAll(/\B(?=[A-Z])/g, ' ');
        refuse(line, `it is not valid JSON (${words.toLowerCase()})`);
      },
    },
    options,
  );
  return jsonc.parse(text, undefined, options);
}

/** Its size and depth are checked before it is built, which could otherwise take minutes or the whole stack. */
export async function parseYaml(name: string, text: string): Promise<unknown> {
  const { Lexer, Parser, parseDocument, visit } = await import('yaml');
  const parser = new Parser();
  let tokens = 0;
  for (const token of new Lexer().lex(text)) {
    Array.from(parser.next(token));
    if (++tokens > YAML_TOKENS_MAX)
      throw new Refusal('too_large', `${name} has more than ${YAML_TOKENS_MAX} YAML tokens.`);
    if (parser.stack.length > NESTING_MAX + 2) throw new Refusal('invalid_input', `${name}: ${tooDeep}.`);
  }
  // The library's own search for a repeated key takes time by the square of a map's size.
  const document = parseDocument(text, { logLevel: 'error', merge: true, uniqueKeys: false });
  visit(document, {
    // Such as a market's id in hex, or the version 3.10, which a number would spoil.
    Scalar(_key, scalar) {
      if (typeof scalar.value === 'number' && String(scalar.value) !== scalar.source)
        scalar.value = scalar.source;
    },
    Map(_key, { items }) {
      const seen = new Set<string>();
      for (const item of items) {
        const key = String(item.key);
        if (seen.has(key)) {
          const line = text.slice(0, (item.key as Partial<ParsedNode> | null)?.range?.[0]).split('\n').length;
          throw new Refusal(
            'invalid_input',
            `${name}, line ${line}: ${JSON.stringify(key.slice(0, 80))} is given twice.`,
          );
        }
        seen.add(key);
      }
    },
  });
  const [error] = document.errors;
  if (error) {
    const problem = error.message.split(/ at line \d+|\n/)[0];
    throw new Refusal(
      'invalid_input',
      `${name}, line ${error.linePos?.[0].line ?? 1}: it is not valid YAML (${problem}).`,
    );
  }
  try {
    return document.toJS({ maxAliasCount: YAML_ALIASES_MAX });
  } catch (cause) {
    throw new Refusal('invalid_input', `${name}: an alias is unknown, or they repeat too much.`, { cause });
  }
}

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
