import { z } from 'zod';
import { Refusal } from '#base/errors.ts';
import { readPart } from '#core/templates/read-part.ts';
import type { TemplateSection } from '#core/templates/template.ts';
import { lockSource, readSource, sourceFields, updateSource } from './source.ts';

// No key, and no address but the provider's own.
const sectionSchema = z.strictObject(sourceFields).omit({ endpoint: true }).partial();

export const sportsbookSection: TemplateSection = {
  name: 'sportsbooks',
  schema: sectionSchema,
  async prepare(given) {
    const settings = readPart(sectionSchema, given, ['sportsbooks']);
    return {
      facts: ["Bookmakers' odds, once you add a key for The Odds API."],
      warnings: [],
      holds: [],
      async apply(change) {
        const desk = change.db.selectFrom('desks').select('mode').where('companyId', '=', change.companyId);
        if (!(await desk.executeTakeFirst())) throw new Refusal('invalid_input', 'sportsbooks: needs a desk');
        const { method } = await lockSource(change);
        await updateSource(change, { method, ...settings });
        change.record('sportsbooks.update', { subject: 'odds:source', data: settings });
      },
    };
  },
  async export(company) {
    const source = await readSource(company);
    return source && z.object(sectionSchema.shape).parse(source);
  },
};
