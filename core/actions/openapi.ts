import { z } from 'zod';
import { routeOf, type Access, type AnyAction } from './action.ts';

type JsonSchema = z.core.JSONSchema.JSONSchema;

const errorSchema = z
  .object({ error: z.object({ code: z.string(), message: z.string() }) })
  .meta({ id: 'Error' });

function describeAccess(access: Access): string {
  if (access === 'person') return 'For any person.';
  if (access === 'operator') return "For the instance's operator.";
  const agents = { all: ['any agent'], 'by-role': ['an agent whose role has it'], never: [] }[access.agents];
  return `Permission \`${access.name}\`: ${[...access.levels, ...agents].join(', ')}.`;
}

const asJson = (schema: JsonSchema): object => ({ content: { 'application/json': { schema } } });

/** Converts schemas as they look on the wire, and gathers the named ones into the document's components. */
class Components {
  readonly schemas: Record<string, unknown> = {};

  convert(schema: z.ZodType): JsonSchema {
    // Wrapped, because a named schema is only referred to by its name when it lies inside another.
    const converted = JSON.stringify(z.toJSONSchema(z.array(schema), { io: 'input' }));
    const { $defs, items } = JSON.parse(
      converted.replaceAll('#/$defs/', '#/components/schemas/'),
    ) as JsonSchema;
    Object.assign(this.schemas, $defs);
    return items as JsonSchema;
  }
}

function operationOf(action: AnyAction, components: Components): object {
  const { method, path } = routeOf(action);
  const inPath = [...path.matchAll(/:(\w+)/g)].map(([, name = '']) => name);
  const { properties = {}, required: allRequired = [] } = components.convert(action.input);
  const fields = Object.entries(properties).filter(([name]) => !inPath.includes(name));
  const required = allRequired.filter((name) => !inPath.includes(name));
  const hasBody = method !== 'GET' && fields.length > 0;
  const body: JsonSchema = {
    type: 'object',
    properties: Object.fromEntries(fields),
    required,
    additionalProperties: false,
  };

  return {
    operationId: action.name,
    tags: [action.name.split('.')[0]],
    summary: action.summary,
    description: describeAccess(action.access),
    parameters: [
      ...inPath.map((name) => ({ name, in: 'path', required: true, schema: { type: 'string' } })),
      ...(hasBody
        ? []
        : fields.map(([name, schema]) => ({ name, in: 'query', required: required.includes(name), schema }))),
    ],
    ...(hasBody && { requestBody: { required: required.length > 0, ...asJson(body) } }),
    responses: {
      [action.creates ? 201 : 200]: { description: 'Done.', ...asJson(components.convert(action.output)) },
      default: { description: 'Refused or failed.', ...asJson(components.convert(errorSchema)) },
    },
  };
}

export const toOpenApiPath = (path: string): string => path.replaceAll(/:(\w+)/g, '{$1}');

/** `otherPaths` describes the few routes that are not actions. */
export function openApiDocument(actions: Iterable<AnyAction>, otherPaths: Record<string, object>): object {
  const components = new Components();
  const paths = { ...otherPaths };
  for (const action of actions) {
    const { method, path } = routeOf(action);
    const key = toOpenApiPath(path);
    paths[key] = { ...paths[key], [method.toLowerCase()]: operationOf(action, components) };
  }
  return {
    openapi: '3.1.0',
    info: {
      title: 'Vigil',
      version: '1',
      description:
        'Money, prices and sizes are decimal strings. Times are ISO 8601 in UTC. Lists are newest first.',
    },
    security: [{ token: [] }],
    paths,
    components: {
      schemas: components.schemas,
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
    },
  };
}
