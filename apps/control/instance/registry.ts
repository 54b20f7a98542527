import { coreExtensions } from '#core/extension.ts';
import { createRegistry } from '#core/registry.ts';
import { deskExtensions } from '#desk/extension.ts';
import { fundRoles } from '#workers/roles/index.ts';

export const registry = createRegistry([...coreExtensions, ...deskExtensions, fundRoles]);
