import type { Extension } from '../registry.ts';

export const skillExtension: Extension = {};
