import { coreExtension } from '#core/extension.ts';
import { createRegistry } from '#core/registry.ts';
import { deskExtension } from '#desk/extension.ts';
import { fundRoles } from '#workers/roles/index.ts';

export const registry = createRegistry([coreExtension, deskExtension, fundRoles]);
