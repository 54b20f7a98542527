import { z } from 'zod';
import { isObject } from '#base/documents.ts';
import { name, text } from '../actions/fields.ts';
import { invalidField } from '../actions/validate.ts';
import { readPart } from './read-part.ts';
import { TEMPLATE_BYTES_MAX, type TemplateDocument } from './sources.ts';

const PLACEHOLDER = /\{\{\s*(\w+)\s*\}\}/g;

export const inputValue = text(2_000);
export const inputSchema = z
  .strictObject({
    name: z
      .string()
      .regex(/^[A-Za-z]\w{0,39}$/, 'must be a word, such as bankroll')
      .describe('`{{name}}` in any text stands for its value.'),
    label: name,
    default: inputValue.optional().describe('Without one, the input is required.'),
  })
  .meta({ id: 'TemplateInput' });
export const inputsSchema = z
  .array(inputSchema)
  .max(50)
  .refine((all) => new Set(all.map((each) => each.name)).size === all.length, 'must have different names');
type Input = z.output<typeof inputSchema>;

export const inputsOf = ({ inputs = [] }: TemplateDocument): Input[] =>
  readPart(inputsSchema, inputs, ['inputs']);

/** The template with its inputs answered. A value is text wherever it lands, and is not searched for further inputs. */
export function fillInputs(
  document: TemplateDocument,
  given: Readonly<Record<string, string>> = {},
): TemplateDocument {
  const inputs = inputsOf(document);
  const values = new Map(Object.entries(given));
  const unknown = values.keys().find((key) => !inputs.some((input) => input.name === key));
  if (unknown !== undefined)
    throw invalidField(
      `inputs.${unknown.slice(0, 80)}`,
      `is not one that this template asks for (${inputs.map((input) => input.name).join(', ') || 'it has none'})`,
    );
  for (const input of inputs) {
    const value = values.get(input.name) ?? input.default;
    if (value === undefined) throw invalidField(`inputs.${input.name}`, `is required (${input.label})`);
    values.set(input.name, value);
  }

  let added = 0;
  const fillText = (whole: string, key: string): string => {
    const value = values.get(key) ?? whole;
    if ((added += value.length) > TEMPLATE_BYTES_MAX)
      throw invalidField('inputs', 'are used so often that the template grows too large');
    return value;
  };
  const fill = (value: unknown): unknown => {
    if (typeof value === 'string') return value.replaceAll(PLACEHOLDER, fillText);
    if (Array.isArray(value)) return value.map(fill);
    return isObject(value)
      ? Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, fill(inner)]))
      : value;
  };
  return fill({ ...document, inputs: undefined }) as TemplateDocument;
}
