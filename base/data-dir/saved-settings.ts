import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parseEnv } from 'node:util';
import { codeOf, messageOf, Refusal } from '../errors.ts';

const VERSION = '1';
const fileIn = (dataDir: string): string => path.join(dataDir, 'settings.env');

function readSaved(dataDir: string): NodeJS.Dict<string> {
  let bytes: Buffer;
  try {
    bytes = readFileSync(fileIn(dataDir));
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return {};
    throw new Refusal('unavailable', `Cannot read ${fileIn(dataDir)}: ${messageOf(error)}`);
  }
  const text = new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8').decode(bytes);
  const { FORMAT_VERSION: version = VERSION, ...saved } = parseEnv(text.replaceAll(/\r\n?/g, '\n'));
  if (version !== VERSION)
    throw new Refusal('conflict', `${fileIn(dataDir)} was written by a newer Vigil. Upgrade Vigil.`);
  return saved;
}

/** A variable that is already set wins. */
export function applySavedSettings(dataDir: string, env: NodeJS.ProcessEnv = process.env): void {
  for (const [name, value] of Object.entries(readSaved(dataDir))) {
    if (/^(DATABASE_URL|REDIS_URL|VIGIL_\w+)$/.test(name)) env[name] ||= value;
  }
}

export function saveSettings(dataDir: string, changes: Readonly<Record<string, string>>): void {
  const lines = Object.entries({ FORMAT_VERSION: VERSION, ...readSaved(dataDir), ...changes }).map(
    ([name, value]) => {
      const quote = ["'", '`'].find((mark) => !value.includes(mark)) ?? '"';
      return `${name}=${quote}${value}${quote}\n`;
    },
  );
  const draft = `${fileIn(dataDir)}.draft`;
  writeFileSync(draft, lines.join(''), { mode: 0o600, flush: true });
  renameSync(draft, fileIn(dataDir));
}
