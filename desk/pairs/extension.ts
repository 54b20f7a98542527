import type { Extension } from '#core/registry.ts';
import { confirmPair, getPair, listPairs, namePair, rejectPair } from './actions.ts';

export const pairExtension: Extension = { actions: [listPairs, getPair, namePair, confirmPair, rejectPair] };
