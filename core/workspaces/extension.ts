import type { Extension } from '../registry.ts';

export const workspaceExtension: Extension = {};
