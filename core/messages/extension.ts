import type { Extension } from '../registry.ts';

export const messageExtension: Extension = {};
