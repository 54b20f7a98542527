import { z } from 'zod';

type JsonSchema = z.core.JSONSchema.JSONSchema;

/** A plain object at the top, with no references, which is what every provider takes. */
export interface ToolSchema {
  readonly type: 'object';
  readonly properties: Record<string, JsonSchema>;
  readonly required?: string[];
}

/** A schema that contains itself is cut off here. */
const DEPTH_MAX = 8;

const isStated = (bound: number | undefined): bound is number =>
  bound !== undefined && Math.abs(bound) < Number.MAX_SAFE_INTEGER;

/** Keeps what helps a model to choose a value. The action checks the rest, and its refusal names the field. */
function compact(given: unknown, named: Record<string, JsonSchema>, depth: number): JsonSchema {
  if (typeof given !== 'object' || depth > DEPTH_MAX) return {};
  const { $ref, ...own } = given as JsonSchema;
  const schema = { ...($ref && named[$ref.replace('#/$defs/', '')]), ...own };
  const inner = (each: unknown): JsonSchema => compact(each, named, depth + 1);
  const { type, properties, required, items, prefixItems, additionalProperties, minimum, maximum } = schema;
  const choices = schema.anyOf ?? schema.oneOf;
  const values = schema.const === undefined ? schema.enum : [schema.const];
  const example = schema.examples?.[0];
  const description = [schema.description, example !== undefined && `Such as ${JSON.stringify(example)}`]
    .filter(Boolean)
    .join(' ');
  return {
    ...(type && { type }),
    ...(description && { description }),
    ...(values && { enum: values }),
    ...(schema.format === 'date-time' && { format: schema.format }),
    ...(isStated(minimum) && { minimum }),
    ...(isStated(maximum) && { maximum }),
    ...(choices && { anyOf: choices.map(inner) }),
    ...(type === 'array' && { items: prefixItems ? { anyOf: prefixItems.map(inner) } : inner(items) }),
    ...(properties && {
      properties: Object.fromEntries(Object.entries(properties).map(([key, each]) => [key, inner(each)])),
    }),
    ...(required?.length && { required }),
    ...(!properties && additionalProperties && { additionalProperties: inner(additionalProperties) }),
  };
}

export function toolSchemaOf(input: z.ZodObject, hidden: readonly string[]): ToolSchema {
  const { $defs = {}, ...whole } = z.toJSONSchema(input, { io: 'input' });
  const { properties = {}, required = [] } = compact(whole, $defs, 0);
  const shown = Object.entries(properties).filter(([key]) => !hidden.includes(key));
  const needed = required.filter((key) => !hidden.includes(key));
  return {
    type: 'object',
    properties: Object.fromEntries(shown) as ToolSchema['properties'],
    ...(needed.length > 0 && { required: needed }),
  };
}
