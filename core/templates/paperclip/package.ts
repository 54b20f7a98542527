import { z } from 'zod';
import { decodeText, parseYaml } from '#base/documents.ts';
import type { TreeEntry } from '#base/git/snapshot.ts';
import { Refusal } from '#base/errors.ts';
import { readPart } from '../read-part.ts';

const FRONT_MATTER = /^\s*---[ \t]*\n(?<head>(?:.*?\n)??)---[ \t]*(?:\n|$)(?<body>.*)$/s;

export interface Page {
  readonly path: string;
  readonly slug: string;
  readonly head: unknown;
  readonly body: string;
}

/** The files of an `agentcompanies/v1` package. It keeps count of what has been used, so that the rest can be named. */
export class Package {
  readonly warnings: string[] = [];
  readonly #files: readonly TreeEntry[];
  readonly #used = new Set<string>();

  constructor(files: readonly TreeEntry[]) {
    this.#files = files
      .filter(({ kind }) => kind === 'file' || kind === 'executable')
      .toSorted((a, b) => a.path.localeCompare(b.path, 'en', { numeric: true }));
    for (const { path, kind } of files)
      if (kind === 'link' || kind === 'submodule')
        this.warnings.push(`${path} is a ${kind}, and is left out.`);
  }

  matching(pattern: RegExp): TreeEntry[] {
    return this.#files.filter(({ path }) => pattern.test(path));
  }

  under(folder: string): TreeEntry[] {
    return this.#files.filter(({ path }) => path.startsWith(`${folder}/`));
  }

  take(file: TreeEntry): Promise<Buffer> {
    this.#used.add(file.path);
    return file.read();
  }

  async page(file: TreeEntry): Promise<Page> {
    const text = decodeText(await this.take(file));
    const { head = '', body = text } = FRONT_MATTER.exec(text)?.groups ?? {};
    // The empty line stands for the opening dashes, so that an error's line is the file's.
    const parsed = (await parseYaml(file.path, `\n${head}`)) ?? {};
    const { slug = file.path.split('/').at(-2) ?? '' } = z
      .object({ slug: z.string().optional() })
      .catch({})
      .parse(parsed);
    return { path: file.path, slug, head: parsed, body: body.trim() };
  }

  pages(pattern: RegExp): Promise<Page[]> {
    return Promise.all(this.matching(pattern).map((file) => this.page(file)));
  }

  /** The fields that a shape names. Any other that says something is warned of, unless it is `ignored`. */
  fields<Shape extends z.ZodRawShape>(
    place: string,
    given: unknown,
    shape: Shape,
    ignored: readonly string[] = [],
  ): z.output<z.ZodObject<Shape>> {
    let fields: z.output<z.ZodObject<Shape>>;
    try {
      fields = readPart(z.object(shape), given ?? {});
    } catch (error) {
      throw error instanceof Refusal ? new Refusal(error.code, `${place}: ${error.message}`) : error;
    }
    const others = Object.entries(given ?? {})
      .filter(
        ([name, value]) =>
          !Object.hasOwn(shape, name) &&
          !ignored.includes(name) &&
          !['null', '{}', '[]', '""'].includes(JSON.stringify(value)),
      )
      .map(([name]) => name.slice(0, 80));
    if (others.length > 0) this.warnings.push(`${place}: Vigil has no counterpart for ${others.join(', ')}.`);
    return fields;
  }

  unused(): string[] {
    return this.#files
      .map(({ path }) => path)
      .filter((path) => !this.#used.has(path) && !/(^|\/)(\.DS_Store|Thumbs\.db|\.git\w+)$/.test(path));
  }
}

export const dollarsOf = (cents: number | undefined): string | undefined =>
  cents ? (cents / 100).toFixed(2) : undefined;
