import type { Extension } from '../registry.ts';

export const governanceExtension: Extension = {};
