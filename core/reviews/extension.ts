import type { Extension } from '../registry.ts';

export const reviewExtension: Extension = {};
