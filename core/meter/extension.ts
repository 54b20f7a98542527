import type { Extension } from '../registry.ts';

export const meterExtension: Extension = {};
