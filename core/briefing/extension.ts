import type { Extension } from '../registry.ts';

export const briefingExtension: Extension = {};
