import { readFileSync } from 'node:fs';
import path from 'node:path';
import { packageRoot } from '#base/package-root.ts';

export const readSource = (file: string): string => readFileSync(path.join(packageRoot, file), 'utf8');

/** A page's blocks of code in one language, in order. */
export const examplesIn = (page: string, language: string): string[] =>
  readSource(`docs/${page}.md`)
    .split(`\`\`\`${language}\n`)
    .slice(1)
    .map((rest) => rest.split('```')[0]!);
