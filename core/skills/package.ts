import { isUtf8 } from 'node:buffer';
import { z } from 'zod';
import { messageOf, Refusal } from '#base/errors.ts';
import { requiredText } from '../actions/fields.ts';
import { invalidField, validate } from '../actions/validate.ts';
import { BYTES_MAX, FILES_MAX, SKILL_FILE, skillName } from './skill.ts';
import type { SkillFile, SkillPackage, SkillSource } from './skill.ts';

const FRONT_MATTER = /^\s*---[ \t]*\n(?<head>.*?)\n---[ \t]*(?:\n|$)(?<body>.*)$/s;
const HEAD_LENGTH_MAX = 10_000;
const INSTRUCTIONS_LENGTH_MAX = 100_000;

const headSchema = z.object(
  { name: skillName, description: requiredText(1_024) },
  'must have a name and a description',
);

/** Undefined for a file that is not text. */
export function textOf(content: Buffer): string | undefined {
  if (content[0] === 0xff && content[1] === 0xfe) {
    const text = new TextDecoder('utf-16le').decode(content);
    return text.includes('\0') ? undefined : text;
  }
  return isUtf8(content) && !content.includes(0) ? new TextDecoder().decode(content) : undefined;
}

export function checkSize(files: readonly { bytes: number }[]): void {
  const bytes = files.reduce((sum, file) => sum + file.bytes, 0);
  if (files.length <= FILES_MAX && bytes <= BYTES_MAX) return;
  throw new Refusal(
    'too_large',
    `A skill holds at most ${FILES_MAX} files and ${BYTES_MAX} bytes. This one has ${files.length} and ${bytes}.`,
  );
}

/** The files are later written to disk, where case may not tell two names apart. */
function checkPaths(files: readonly SkillFile[]): void {
  const paths = files.map(({ path }) => path.toLowerCase());
  for (const [index, path] of paths.entries()) {
    const named = JSON.stringify(files[index]!.path.slice(0, 200));
    const isPlain = (step: string): boolean =>
      /^[^\\\p{Cc}]+$/u.test(step) && Buffer.byteLength(step) < 200 && !/^\.(\.|git)?$/.test(step);
    if (path.length > 500 || !path.split('/').every(isPlain))
      throw invalidField(named, "is not a plain path inside the skill's folder");
    if (paths.some((other, at) => at !== index && (other === path || other.startsWith(`${path}/`))))
      throw invalidField(named, 'is the name of another file or of a folder');
  }
}

async function readHead(head: string): Promise<unknown> {
  if (head.length > HEAD_LENGTH_MAX)
    throw invalidField(SKILL_FILE, `its front matter is over ${HEAD_LENGTH_MAX} characters`);
  const { parse } = await import('yaml');
  // People write a colon in a plain description, and the programs that they test with accept it.
  const lenient = head.replace(/^description:[ \t]+([^'"|>\n].*: .*)$/m, 'description: >-\n  $1');
  try {
    return parse(lenient, { schema: 'failsafe', logLevel: 'error' });
  } catch (error) {
    throw invalidField(SKILL_FILE, `its front matter is not YAML: ${messageOf(error).split('\n')[0]}`);
  }
}

export async function readPackage(
  files: readonly SkillFile[],
  source: SkillSource | null,
): Promise<SkillPackage> {
  checkSize(files.map(({ content }) => ({ bytes: content.length })));
  checkPaths(files);
  const main = files.find(({ path }) => path === SKILL_FILE);
  if (!main) throw invalidField(SKILL_FILE, 'is missing');
  const written = textOf(main.content)?.replaceAll(/\r\n?/g, '\n');
  if (written === undefined) throw invalidField(SKILL_FILE, 'must be saved as UTF-8 text');
  const parts = FRONT_MATTER.exec(written)?.groups;
  if (!parts)
    throw invalidField(SKILL_FILE, 'must begin with a name and a description, between two lines of ---');

  const { name, description } = validate(headSchema, await readHead(parts.head!), [SKILL_FILE]);
  const instructions = validate(requiredText(INSTRUCTIONS_LENGTH_MAX), parts.body!.trim(), [
    `${SKILL_FILE}'s instructions`,
  ]);
  return { name, description: description.trim(), instructions, files, source };
}
