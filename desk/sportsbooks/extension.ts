import type { Extension } from '#core/registry.ts';
import { betActions } from './bet-actions.ts';
import { gameActions } from './game-actions.ts';
import { sourceActions } from './source-actions.ts';
import { sportsbookSection } from './template-section.ts';

export const sportsbookExtension: Extension = {
  actions: [...sourceActions, ...gameActions, ...betActions],
  templateSections: [sportsbookSection],
};
