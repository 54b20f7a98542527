import type { Extension } from '../registry.ts';
import { priceActions } from './price-actions.ts';
import { providerActions } from './provider-actions.ts';
import { bookOrphans } from './settle.ts';

export const meterExtension: Extension = {
  actions: [...providerActions, ...priceActions],
  chores: [{ name: 'booking orphaned model calls', pauseMs: 5_000, run: bookOrphans }],
};
