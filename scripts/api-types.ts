// Writes the desk's types from the OpenAPI document, so that the UI cannot drift from the actions.
import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import openapiTypes, { astToString } from 'openapi-typescript';
import { apiDocument } from '../apps/control/http/api-document.ts';
import { registry } from '../apps/control/instance/registry.ts';

const file = path.join(import.meta.dirname, '../apps/desk-ui/src/lib/api/schema.d.ts');
const types = await openapiTypes(JSON.stringify(apiDocument(registry)), { defaultNonNullable: false });
await mkdir(path.dirname(file), { recursive: true });
await writeFile(file, astToString(types));
