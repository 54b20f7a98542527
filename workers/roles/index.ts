import type { Extension } from '#core/registry.ts';
import { ceo } from './ceo.ts';
import { deskSection } from './desk-briefing.ts';
import { quant } from './quant.ts';
import { research } from './research.ts';
import { risk } from './risk.ts';
import { suggestProposal } from './trader-suggestion.ts';
import { trader } from './trader.ts';

export const fundRoles: Extension = {
  roles: [ceo, research, quant, trader, risk],
  actions: [suggestProposal],
  briefingSections: [deskSection],
};
