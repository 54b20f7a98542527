import type { Extension } from '../registry.ts';

export const webhookExtension: Extension = {};
