import { z } from 'zod';
import { isObject } from '#base/documents.ts';
import { defineQuery } from '../actions/action.ts';
import { requiredText } from '../actions/fields.ts';
import { can } from '../actions/permissions.ts';
import { invalidField } from '../actions/validate.ts';
import type { Extension } from '../registry.ts';
import { templateOf } from './export.ts';
import { heldIn, importApproval } from './holds.ts';
import { importSchema, importTemplate, TEMPLATE_BODY_BYTES_MAX } from './import.ts';
import { inputSchema, inputsOf } from './inputs.ts';
import { previewImport } from './preview.ts';
import {
  bundledNames,
  FILES_MAX,
  loadBundled,
  loadTemplate,
  readFiles,
  type LoadedTemplate,
} from './sources.ts';
import { templateSchema } from './template.ts';

export const bundledSchema = z.object({
  id: z.string(),
  name: z.string(),
  description: z.string(),
  inputs: z.array(inputSchema),
});

export async function describeBundled(): Promise<z.output<typeof bundledSchema>[]> {
  const described = (await bundledNames()).map(async (id) =>
    bundledSchema.parse({ inputs: [], ...(await loadBundled(id)), id }),
  );
  return Promise.all(described);
}

const uploadSchema = z.strictObject({ path: requiredText(1_000), base64: z.base64() });

function readUploads(uploads: readonly z.output<typeof uploadSchema>[]): Promise<LoadedTemplate> {
  const files = uploads.map(({ path, base64 }) => {
    const content = Buffer.from(base64, 'base64');
    return { path, kind: 'file' as const, bytes: content.length, read: () => Promise.resolve(content) };
  });
  return readFiles('The folder', files, files.length === 1 ? files[0]!.path : '');
}

const actions = [
  defineQuery({
    name: 'templates.list',
    summary: 'List the bundled templates',
    route: 'GET /templates',
    access: 'person',
    input: z.strictObject({}),
    output: z.object({ items: z.array(bundledSchema), nextCursor: z.null() }),
    handler: async () => ({ items: await describeBundled(), nextCursor: null }),
  }),
  defineQuery({
    name: 'templates.read',
    summary: 'Read a template or a Paperclip package, for an import. Nothing is kept',
    route: 'POST /templates/read',
    bodyBytesMax: TEMPLATE_BODY_BYTES_MAX,
    access: 'operator',
    input: z.strictObject({
      source: requiredText(2_000).optional().describe('A bundled name, a git URL, or a path on the server.'),
      files: z.array(uploadSchema).min(1).max(FILES_MAX).optional().describe("One file, or a folder's."),
    }),
    output: z.object({
      template: importSchema.shape.template,
      inputs: z.array(inputSchema),
      warnings: z.array(z.string()).readonly(),
    }),
    async handler(_context, { source, files }) {
      if ((source === undefined) === (files === undefined))
        throw invalidField('source', 'give either it or files');
      const loaded = await (files ? readUploads(files) : loadTemplate(source!.trim()));
      return { ...loaded, inputs: inputsOf(loaded.template) };
    },
  }),
  previewImport,
  importTemplate,
  defineQuery({
    name: 'companies.export',
    summary: 'Give the company as a template. It holds no key, and none of its records',
    route: 'GET /template',
    access: { ...can.read, agents: 'never' },
    input: z.strictObject({}),
    output: importSchema.shape.template,
    async handler(context) {
      const {
        format,
        version,
        description: _none,
        ...own
      } = z.encode(templateSchema, await templateOf(context));
      const template: Record<string, unknown> = { format, version, ...own };
      for (const section of context.core.registry.templateSections.values()) {
        const part = await section.export(context, await heldIn(context, section.name));
        if (isObject(part)) template[section.name] = part;
      }
      return template;
    },
  }),
];

export const templateExtension: Extension = { actions, approvalKinds: [importApproval] };
