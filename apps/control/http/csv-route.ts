import { Readable } from 'node:stream';
import type { FastifyInstance } from 'fastify';
import { csvLines } from '#base/csv.ts';
import { Refusal } from '#base/errors.ts';
import { authorize } from '#core/actions/authorize.ts';
import { toOpenApiPath } from '#core/actions/openapi.ts';
import { can } from '#core/actions/permissions.ts';
import type { Core } from '#core/core.ts';
import { sheets, type Sheet, type SheetReader } from '#desk/ledger/sheets.ts';
import type { Authenticate } from './authentication.ts';

const CSV_PATH = '/api/v1/companies/:companyId/csv/:sheet';

/** The first rows are read before anything is sent, so that a refusal is still an error reply. */
async function streamOf(reader: SheetReader, { columns, read }: Sheet): Promise<Readable> {
  const first = await read(reader, undefined);
  async function* lines(): AsyncGenerator<string> {
    // The mark has Excel read the file as UTF-8.
    yield `\uFEFF${await csvLines([columns])}`;
    for (let page = first; ; page = await read(reader, page.nextCursor)) {
      yield await csvLines(page.items.map((row) => columns.map((column) => row[column])));
      if (page.nextCursor === null) return;
    }
  }
  return Readable.from(lines());
}

export function addCsvRoute(app: FastifyInstance, core: Core, authenticate: Authenticate): void {
  app.get<{ Params: { companyId: string; sheet: string } }>(CSV_PATH, async (request, reply) => {
    const [caller, companyId, name] = [
      await authenticate(request),
      request.params.companyId.toLowerCase(),
      request.params.sheet,
    ];
    await authorize(core, caller, can.read, companyId);
    const sheet = sheets.get(name);
    if (!sheet) throw new Refusal('not_found', `The sheets are ${[...sheets.keys()].join(', ')}.`);
    const stream = await streamOf({ core, caller, companyId }, sheet);
    return reply
      .type('text/csv; charset=utf-8')
      .header('content-disposition', `attachment; filename="${name}.csv"`)
      .send(stream);
  });
}

export const csvPaths = {
  [toOpenApiPath(CSV_PATH)]: {
    get: {
      summary: 'Download every row of a list, as CSV',
      parameters: [
        { name: 'companyId', in: 'path', required: true, schema: { type: 'string' } },
        { name: 'sheet', in: 'path', required: true, schema: { enum: [...sheets.keys()] } },
      ],
      responses: { 200: { description: 'UTF-8, with a header.', content: { 'text/csv': {} } } },
    },
  },
};
